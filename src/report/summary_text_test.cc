#include <gmock/gmock.h>

#include "report/formats.h"

namespace eyelid {
namespace {

using testing::HasSubstr;

std::string MissesAfter(int64_t minutes, int64_t checked, int64_t occupied) {
  return Summarise({.frames_analysed = 300 * minutes,
                    .frames_taught = checked,
                    .audit = {.skipped = 300 * minutes,
                              .checked = checked,
                              .occupied = occupied,
                              .probability = 1.0 / 300}})
      .misses;
}

TEST(SummaryText, ClaimsNoMoreAboutMissesThanTheChecksShow) {
  EXPECT_THAT(MissesAfter(1, 0, 0), HasSubstr("nothing is known about misses"));
  EXPECT_THAT(MissesAfter(3, 3, 0), HasSubstr("too few checks"));
  EXPECT_THAT(MissesAfter(60, 60, 0), HasSubstr("at most 5.4% of the time skipped"));
  EXPECT_THAT(MissesAfter(60, 60, 0), HasSubstr("cannot rule out a brief visit"));
  EXPECT_THAT(MissesAfter(60, 60, 2), HasSubstr("probably missed others"));
}

}  // namespace
}  // namespace eyelid
