#include "pipeline/events/audit.h"

#include <gtest/gtest.h>

namespace eyelid::pipeline {
namespace {

TEST(AuditCounts, AnHourOfCleanChecksBoundsMissesUnderSixPercent) {
  // The sixtieth check may come at the very start of the sixtieth minute.
  const AuditCounts audit{.skipped = 17'701, .checked = 60, .base_rate_checks = 59};
  EXPECT_NEAR(audit.MissedShareBound(), 0.056, 0.002);
  EXPECT_EQ(audit.MissedShare(), 0);
}

TEST(AuditCounts, ClaimsNothingWithoutChecks) {
  EXPECT_EQ(AuditCounts{.skipped = 100}.MissedShareBound(), 1);
}

TEST(AuditCounts, TheBoundLiesAboveTheEstimateAndClosesInOnIt) {
  double gap = 1;
  for (const int checks : {30, 300, 3000, 30'000}) {
    const AuditCounts audit{.skipped = 1,
                            .checked = checks,
                            .base_rate_checks = 1.0 * checks,
                            .base_rate_finds = 0.1 * checks};
    EXPECT_DOUBLE_EQ(audit.MissedShare(), 0.1);
    EXPECT_GT(audit.MissedShareBound(), 0.1);
    EXPECT_LT(audit.MissedShareBound() - 0.1, gap);
    gap = audit.MissedShareBound() - 0.1;
  }
  EXPECT_LT(gap, 0.01);
}

TEST(AuditCounts, CountsTheExamplesNeededToShowARecall) {
  EXPECT_EQ(ExamplesToProveRecall(0.98), 149);
  EXPECT_EQ(ExamplesToProveRecall(0.9), 29);
}

}  // namespace
}  // namespace eyelid::pipeline
