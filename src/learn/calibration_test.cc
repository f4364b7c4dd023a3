#include "learn/calibration.h"

#include <gtest/gtest.h>

#include <cmath>

namespace eyelid {
namespace {

std::vector<Scored> Evenly(int count, float low, float high) {
  std::vector<Scored> scores;
  scores.reserve(count);
  for (int i = 0; i < count; ++i) {
    scores.push_back(
        {.score = std::lerp(low, high, static_cast<float>(i) / static_cast<float>(count)),
         .group = i});
  }
  return scores;
}

TEST(Exam, TheThresholdIsTheHighestThatGivesTheRecall) {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<Scored> scores(random.Integer(1, 60));
    for (Scored& scored : scores)
      scored = {static_cast<float>(random.Integer(-9, 9)), random.Chance(0.1) ? 12.0F : 1};
    const double recall = random.Uniform(0.5F, 0.999F);
    const float threshold = ThresholdFor(scores, recall);
    EXPECT_GE(ShareOver(scores, threshold), recall);
    EXPECT_LT(ShareOver(scores, threshold + 0.01F), recall);
  }
}

TEST(Exam, AreaUnderCurveCountsTiesAsHalf) {
  EXPECT_DOUBLE_EQ(AreaUnderCurve(std::vector<Scored>{{1}, {3}}, std::vector<Scored>{{0}, {1}}),
                   0.875);
}

TEST(Calibration, TakesTheLowerOfPastedAndRealAndFallsAsTheRecallRises) {
  Exam exam{.pasted = Evenly(200, 2, 22), .real = Evenly(100, 9, 10)};
  EXPECT_NEAR(CalibrateForVideo(exam, 0.98).threshold, 2.4, 0.11);
  EXPECT_NEAR(CalibrateForVideo(exam, 0.9).threshold, 4, 0.11);
  exam.real.push_back({.score = 1, .weight = 1});
  EXPECT_NEAR(CalibrateForVideo(exam, 0.98).threshold, 2.4, 0.11);
  exam.real.back().weight = 12;  // It took an audit to find, so there were more like it.
  EXPECT_NEAR(CalibrateForVideo(exam, 0.98).threshold, 1, 0.01);
  exam.real.back().score = -5;
  EXPECT_TRUE(CalibrateForVideo(exam, 0.98).falls_short);
  EXPECT_FALSE(CalibrateForVideo(exam, 0.8).falls_short);

  const Exam easy{.pasted = Evenly(200, 15, 20)};
  EXPECT_LT(CalibrateForVideo(easy, 0.995).threshold, CalibrateForVideo(easy, 0.98).threshold);
}

TEST(Calibration, RefusesAGateThatCatchesLessOrAsksMore) {
  const Exam in_use{
      .pasted = Evenly(200, 5, 15), .real = Evenly(5, 5, 15), .empty = Evenly(20, -5, 5)};
  EXPECT_TRUE(NoWorseForVideo(in_use, in_use, 0.98, true));
  Exam blind = in_use;
  blind.real[0].score = -4;
  EXPECT_FALSE(NoWorseForVideo(blind, in_use, 0.98, false));
  const Exam& mended = in_use;
  EXPECT_TRUE(NoWorseForVideo(mended, blind, 0.98, true));
  Exam nervous = in_use;
  nervous.empty = Evenly(20, 0, 10);
  EXPECT_FALSE(NoWorseForVideo(nervous, in_use, 0.98, true));
  EXPECT_TRUE(NoWorseForVideo(nervous, in_use, 0.98, false));
}

TEST(Calibration, RefusesAGateThatIsBlindInOnePlaceAndOpensOneThatIsInUse) {
  const Exam sound{.pasted = Evenly(200, 5, 15)};
  Exam blind = sound;
  blind.blind.set(100);
  EXPECT_FALSE(NoWorseForVideo(blind, sound, 0.98, false));
  EXPECT_TRUE(NoWorseForVideo(sound, blind, 0.98, true));
  EXPECT_TRUE(CalibrateForVideo(blind, 0.98).falls_short);
}

TEST(Calibration, SendsFewerPicturesOnlyAsRunsShowThatItMay) {
  const auto runs = [](int count, float worst_rank) {
    std::vector<PictureRun> made;
    for (const Scored& rank : Evenly(count, 0, worst_rank))
      made.push_back({.length = 1, .rank = rank.score});
    return made;
  };
  EXPECT_GT(ShareToSend(runs(2, 0), 0.95), 0.7);
  EXPECT_LT(ShareToSend(runs(200, 0.1F), 0.95), 0.11);
  EXPECT_NEAR(ShareToSend(runs(200, 1), 0.95), 0.95, 0.02);  // The gate is no better than chance.
  EXPECT_LT(ShareToSend(runs(200, 0.5F), 0.9), ShareToSend(runs(200, 0.5F), 0.98));
  std::vector<PictureRun> with_a_miss = runs(100, 0.1F);
  with_a_miss.push_back({.length = 1, .rank = 0.6F, .by_audit = true});
  EXPECT_GT(ShareToSend(with_a_miss, 0.95), 0.6);
}

}  // namespace
}  // namespace eyelid
