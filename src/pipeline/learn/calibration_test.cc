#include "pipeline/learn/calibration.h"

#include <gtest/gtest.h>

#include <cmath>

namespace eyelid::pipeline {
namespace {

std::vector<vision::WeightedScore> Evenly(int count, float low, float high) {
  std::vector<vision::WeightedScore> scores;
  scores.reserve(count);
  for (int i = 0; i < count; ++i) {
    scores.push_back(
        {.score = std::lerp(low, high, static_cast<float>(i) / static_cast<float>(count)),
         .group = i});
  }
  return scores;
}

TEST(Validation, TheThresholdIsTheHighestThatGivesTheRecall) {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<vision::WeightedScore> scores(random.Integer(1, 60));
    for (vision::WeightedScore& scored : scores)
      scored = {static_cast<float>(random.Integer(-9, 9)), random.Chance(0.1) ? 12.0F : 1};
    const double recall = random.Uniform(0.5F, 0.999F);
    const float threshold = vision::ThresholdFor(scores, recall);
    EXPECT_GE(vision::ShareOver(scores, threshold), recall);
    EXPECT_LT(vision::ShareOver(scores, threshold + 0.01F), recall);
  }
}

TEST(Validation, AreaUnderCurveCountsTiesAsHalf) {
  EXPECT_DOUBLE_EQ(vision::AreaUnderCurve(std::vector<vision::WeightedScore>{{1}, {3}},
                                          std::vector<vision::WeightedScore>{{0}, {1}}),
                   0.875);
}

TEST(Calibration, TakesTheLowerOfPastedAndRealAndFallsAsTheRecallRises) {
  vision::Validation validation{.pasted = Evenly(200, 2, 22), .real = Evenly(100, 9, 10)};
  EXPECT_NEAR(CalibrateForVideo(validation, 0.98).threshold, 2.4, 0.11);
  EXPECT_NEAR(CalibrateForVideo(validation, 0.9).threshold, 4, 0.11);
  validation.real.push_back({.score = 1, .weight = 1});
  EXPECT_NEAR(CalibrateForVideo(validation, 0.98).threshold, 2.4, 0.11);
  validation.real.back().weight = 12;  // It took an audit to find, so there were more like it.
  EXPECT_NEAR(CalibrateForVideo(validation, 0.98).threshold, 1, 0.01);
  validation.real.back().score = -5;
  EXPECT_TRUE(CalibrateForVideo(validation, 0.98).low_recall);
  EXPECT_FALSE(CalibrateForVideo(validation, 0.8).low_recall);

  const vision::Validation easy{.pasted = Evenly(200, 15, 20)};
  EXPECT_LT(CalibrateForVideo(easy, 0.995).threshold, CalibrateForVideo(easy, 0.98).threshold);
}

TEST(Calibration, RefusesAGateThatCatchesLessOrAsksMore) {
  const vision::Validation in_use{
      .pasted = Evenly(200, 5, 15), .real = Evenly(5, 5, 15), .empty = Evenly(20, -5, 5)};
  EXPECT_TRUE(NoWorseForVideo(in_use, in_use, 0.98, true));
  vision::Validation blind = in_use;
  blind.real[0].score = -4;
  EXPECT_FALSE(NoWorseForVideo(blind, in_use, 0.98, false));
  const vision::Validation& retrained = in_use;
  EXPECT_TRUE(NoWorseForVideo(retrained, blind, 0.98, true));
  vision::Validation noisy = in_use;
  noisy.empty = Evenly(20, 0, 10);
  EXPECT_FALSE(NoWorseForVideo(noisy, in_use, 0.98, true));
  EXPECT_TRUE(NoWorseForVideo(noisy, in_use, 0.98, false));
}

TEST(Calibration, RefusesAGateThatIsBlindInOnePlaceAndOpensOneThatIsInUse) {
  const vision::Validation healthy{.pasted = Evenly(200, 5, 15)};
  vision::Validation blind = healthy;
  blind.blind_cells.set(100);
  EXPECT_FALSE(NoWorseForVideo(blind, healthy, 0.98, false));
  EXPECT_TRUE(NoWorseForVideo(healthy, blind, 0.98, true));
  EXPECT_TRUE(CalibrateForVideo(blind, 0.98).low_recall);
}

TEST(Calibration, SendsFewerPicturesOnlyAsRunsShowThatItMay) {
  const auto runs = [](int count, float worst_rank) {
    std::vector<PictureRun> made;
    for (const vision::WeightedScore& rank : Evenly(count, 0, worst_rank))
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
}  // namespace eyelid::pipeline
