#pragma once

#include <algorithm>
#include <chrono>

namespace eyelid::inline base {

// Limits how often a task runs whose cost grows with the scan, such as rewriting the report.
class Throttle {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Throttle(Clock::duration interval, int idle_per_work = 9)
      : interval_(interval), idle_per_work_(idle_per_work) {}

  // Runs the task if the time since its last run is at least the interval, and at least
  // `idle_per_work` times as long as that run took.
  template <typename Task>
  void Run(Task task) {
    const Clock::time_point start = Clock::now();
    if (start < next_) return;
    task();
    const Clock::time_point end = Clock::now();
    next_ = end + std::max(interval_, idle_per_work_ * (end - start));
  }

 private:
  Clock::duration interval_;
  int idle_per_work_;
  Clock::time_point next_;
};

}  // namespace eyelid::inline base
