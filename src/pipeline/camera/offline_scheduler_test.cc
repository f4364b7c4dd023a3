#include "pipeline/camera/offline_scheduler.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace eyelid::pipeline {
namespace {

constexpr Time kInterval = 200ms;

// Returns when a camera with a trusted gate makes requests, other than audits, if its hub never
// responds.
std::vector<Time> RequestTimes(TimeSpan firing, Time length) {
  Random random(0);
  Auditor auditor(random);
  OfflineScheduler scheduler(Time{}, auditor);
  std::vector<Time> times;
  for (Time time = kInterval; time < length; time += kInterval) {
    FrameState now{.time = time, .fail_open = FailOpenReason::kNone};
    now.fired[0] = firing.Overlaps({time, time});
    const std::optional<Decision> decision = scheduler.Decide(now, time);
    if (decision && decision->reason != SendReason::kAudit && time >= firing.start)
      times.push_back(time);
  }
  return times;
}

TEST(OfflineScheduler, OneFrameOfFiringIsSentAndThenClosed) {
  const std::vector<Time> times = RequestTimes({20s, 20s}, 60s);
  ASSERT_EQ(times.size(), 3);
  EXPECT_EQ(times[0], 20s);
  EXPECT_GE(times[2] - times[1], vision::kVisitGap);
}

TEST(OfflineScheduler, ALongVisitIsSentEverMoreSparselyButWithNoWideGap) {
  const std::vector<Time> times = RequestTimes({20s, 620s}, 700s);
  EXPECT_LT(times.size(), 180);
  EXPECT_GT(times.back(), 620s);
  EXPECT_EQ(std::ranges::adjacent_find(times, [](Time a, Time b) { return b - a > 4s; }),
            times.end());
}

}  // namespace
}  // namespace eyelid::pipeline
