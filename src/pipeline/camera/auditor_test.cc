#include "pipeline/camera/auditor.h"

#include <gtest/gtest.h>

#include <functional>

namespace eyelid::pipeline {
namespace {

constexpr double kOneAMinute = 1.0 / 300;

// Returns the true share of skipped frames that were occupied.
double Skip(Auditor& auditor, int frames,
            const std::function<bool(int frame, int finds)>& occupied) {
  int finds = 0;
  double missed = 0;
  for (int frame = 0; frame < frames; ++frame) {
    const bool subject = occupied(frame, finds);
    missed += subject ? 1 : 0;
    if (const auto probability = auditor.Draw(kOneAMinute)) {
      auditor.OnResponse(*probability, subject);
      finds += subject ? 1 : 0;
    }
  }
  return missed / frames;
}

TEST(Auditor, ChecksOnceInEachStratumAndGivesEveryFrameTheSameChance) {
  Random random(1);
  Auditor auditor(random);
  Skip(auditor, 18'000, [](int, int) { return false; });
  EXPECT_EQ(auditor.Take().checked, 60);

  std::array<int, 3> drawn{};
  for (int frame = 0; frame < 30'000; ++frame) drawn.at(frame % 3) += auditor.Draw(0.3) ? 1 : 0;
  for (const int count : drawn) EXPECT_NEAR(count, 3000, 150);
}

TEST(Auditor, RaisesTheRateAfterAMiss) {
  Random random(1);
  Auditor auditor(random);
  Skip(auditor, 900, [](int, int finds) { return finds == 0; });
  EXPECT_GE(auditor.Take().checked, 7);
}

TEST(Auditor, TheEstimateIsFairAndTheBoundHoldsWhileTheRateAndTheGateAdapt) {
  constexpr int kRuns = 300;
  Random random(1);
  for (const int missed_per_hundred : {3, 6, 9, 15, 40}) {
    for (const int finds_to_retrain : {1, 1000}) {
      int bound_held = 0;
      double error = 0;
      for (int run = 0; run < kRuns; ++run) {
        Auditor auditor(random);
        const double truth = Skip(auditor, 18'000, [&](int frame, int finds) {
          return finds < finds_to_retrain && frame % 97 < missed_per_hundred;
        });
        const AuditCounts audit = auditor.Take();
        bound_held += audit.MissedShareBound() >= truth ? 1 : 0;
        error += (audit.MissedShare() - truth) / kRuns;
      }
      EXPECT_GE(bound_held, 0.93 * kRuns) << missed_per_hundred;
      EXPECT_NEAR(error, 0, 0.01) << missed_per_hundred;
    }
  }
}

}  // namespace
}  // namespace eyelid::pipeline
