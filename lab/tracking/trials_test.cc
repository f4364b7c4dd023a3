#include "lab/tracking/trials.h"

#include <gtest/gtest.h>

namespace eyelid::lab {
namespace {

addons::Lamp ReadDuring(TimeSpan span, int64_t bytes) {
  addons::Lamp lamp;
  lamp.path = {{.time = span.start}, {.time = span.end}};
  lamp.bytes_received = bytes;
  return lamp;
}

TEST(DistinctBytes, CountsOnlyTheBestOfReadingsAtOneTime) {
  EXPECT_EQ(
      DistinctBytes({ReadDuring({1s, 3s}, 20), ReadDuring({0s, 5s}, 90), ReadDuring({6s, 7s}, 15)}),
      105);
}

}  // namespace
}  // namespace eyelid::lab
