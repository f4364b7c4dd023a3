#include "events/audit.h"

#include <gtest/gtest.h>

#include "core/random.h"

namespace eyelid {
namespace {

constexpr double kOneAMinute = 1.0 / 300;

TEST(Audit, AnHourOfCleanChecksBoundsMissesNearFivePercent) {
  const Audit audit{.skipped = 18'000, .checked = 60, .probability = kOneAMinute};
  EXPECT_NEAR(audit.MissedShareBound(), 0.054, 0.001);
}

TEST(Audit, ClaimsNothingWithoutChecks) { EXPECT_EQ(Audit{.skipped = 100}.MissedShareBound(), 1); }

TEST(Audit, CountsANewcomerThatDoesNotShowAsMovingButNotKnownScenery) {
  std::vector<Observation> log(3);
  for (Observation& observation : log) {
    observation.reason = Reason::kAudit;
    observation.sightings.emplace_back().confirmed = true;
  }
  log[0].sightings[0].first_find = true;
  Audit audit;
  audit.Add(log);
  EXPECT_EQ(audit.checked, 3);
  EXPECT_EQ(audit.occupied, 1);
}

TEST(Audit, TheBoundHoldsWhateverTheGateMisses) {
  constexpr int kRuns = 400;
  Random random(1);
  for (const int missed : {300, 1000, 1500, 3000, 9000}) {
    int held = 0;
    for (int run = 0; run < kRuns; ++run) {
      Audit audit{.skipped = 18'000, .checked = 60, .probability = kOneAMinute};
      for (int frame = 0; frame < missed; ++frame)
        audit.occupied += random.Chance(kOneAMinute) ? 1 : 0;
      held += audit.MissedShareBound() >= missed / 18'000.0 ? 1 : 0;
    }
    EXPECT_GE(held, 0.94 * kRuns) << missed;
  }
}

}  // namespace
}  // namespace eyelid
