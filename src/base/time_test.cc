#include "base/time.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "base/wall_clock.h"

namespace eyelid::inline base {
namespace {

TEST(Offset, ReadsSecondsMinutesAndHours) {
  EXPECT_EQ(ParseOffset("90"), 90s);
  EXPECT_EQ(ParseOffset("1:30.5"), 90'500ms);
  EXPECT_EQ(ParseOffset("1:02:03"), 3723s);
}

TEST(Offset, RefusesAnythingElse) {
  for (const char* text :
       {"", "-1", "1:60", "1:2:3:4", "1:", "nan", "inf", "1e3", "5 s", "999999999999"}) {
    EXPECT_FALSE(ParseOffset(text)) << text;
  }
}

RC_GTEST_PROP(Offset, SurvivesFormatting, ()) {
  const std::chrono::seconds time(*rc::gen::inRange(0, 1'000'000));
  RC_ASSERT(ParseOffset(FormatOffset(time)) == time);
}

std::string ClockIn(std::string_view text) {
  const auto clock = FindWallClock(text);
  return clock ? FormatWallClock(*clock) : "none";
}

TEST(WallClock, IsFoundAsCamerasWriteIt) {
  for (const char* text : {"2024:05:01 10:20:30", "ch1_20240501102030", "VID_20240501_102030",
                           "door 2024-05-01 10.20.30", "2024-05-01T102030_579394"}) {
    EXPECT_EQ(ClockIn(text), "2024-05-01T10:20:30.000") << text;
  }
  EXPECT_EQ(ClockIn("2024-05-01T10:20:30.000000Z"), "2024-05-01T10:20:30.000Z");
}

TEST(WallClock, IsNotFoundInOtherNumbers) {
  for (const char* text : {"IMG_0001", "2023-02-29 10:00:00", "1970-01-01T00:00:00Z",
                           "0000:00:00 00:00:00", "920240501102030", "2024-05-01 24:00:00"}) {
    EXPECT_EQ(ClockIn(text), "none") << text;
  }
}

TEST(WallClock, CarriesOverMidnight) {
  const WallClock clock = FindWallClock("2024-12-31 23:59:59").value();
  EXPECT_EQ(FormatWallClock(clock + 1250ms), "2025-01-01T00:00:00.250");
}

}  // namespace
}  // namespace eyelid::inline base
