#include "lab/tracking/drift.h"

#include <gtest/gtest.h>

namespace eyelid::lab {
namespace {

vision::LineFit FitOf(std::initializer_list<double> values) {
  vision::LineFit fit;
  for (const double value : values) fit.Add(fit.count(), value);
  return fit;
}

TEST(Margins, AShiftLeavesTheirMeanAloneAndShowsInTheirDeviation) {
  const vision::Margins gaps = vision::MarginsBetween({14, 10, 120, 120}, {20, 20, 100, 100});
  EXPECT_EQ(gaps, (vision::Margins{10, 10, 6, 14}));
  EXPECT_DOUBLE_EQ(MeanGap(gaps), 10);
  EXPECT_DOUBLE_EQ(GapDeviation(gaps), std::sqrt(8));
}

// In this worked example Sxx is 10, Sxy is 8 and the residual sum of squares is 3.6. The quantile
// for 3 degrees of freedom is 3.18.
TEST(SlopeTest, MatchesAWorkedExample) {
  const vision::LineFit fit = FitOf({1, 3, 2, 5, 4});
  EXPECT_NEAR(fit.Slope(), 0.8, 1e-12);
  EXPECT_NEAR(TestSlope(fit).t, 0.8 * std::sqrt(10 / 1.2), 1e-12);
  EXPECT_FALSE(TestSlope(fit).drifts);
  EXPECT_TRUE(TestSlope(FitOf({1, 3, 3, 5, 5})).drifts);
}

TEST(SlopeTest, NeedsThreePointsAndHandlesAPerfectLine) {
  EXPECT_FALSE(TestSlope(FitOf({1, 9})).drifts);
  EXPECT_TRUE(TestSlope(FitOf({1, 2, 3})).drifts);
  EXPECT_FALSE(TestSlope(FitOf({2, 2, 2})).drifts);
}

TEST(DriftDetector, WarnsOfDriftAndStaysQuietWhereTheRepeatedTTestDoesNot) {
  const AlarmScore score = ScoreAlarm(0.5, 20);
  EXPECT_EQ(score.false_alarms, 0);
  EXPECT_GT(score.false_t_tests, 0.8);
  EXPECT_GT(score.warned, 0.9);
}

}  // namespace
}  // namespace eyelid::lab
