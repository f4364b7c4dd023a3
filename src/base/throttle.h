#pragma once

#include <algorithm>
#include <chrono>

namespace eyelid::inline base {

// Spaces out a chore, such as rewriting the report, whose cost grows with the scan.
class Throttle {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Throttle(Clock::duration interval, int rest_per_work = 9)
      : interval_(interval), rest_per_work_(rest_per_work) {}

  // Runs it if the interval has passed, and so many times as long as it last took.
  template <typename Chore>
  void Run(Chore chore) {
    const Clock::time_point start = Clock::now();
    if (start < next_) return;
    chore();
    const Clock::time_point end = Clock::now();
    next_ = end + std::max(interval_, rest_per_work_ * (end - start));
  }

 private:
  Clock::duration interval_;
  int rest_per_work_;
  Clock::time_point next_;
};

}  // namespace eyelid::inline base
