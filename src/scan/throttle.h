#pragma once

#include <algorithm>
#include <chrono>

namespace eyelid {

// Spaces out a chore, such as rewriting the report, whose cost grows with the scan.
class Throttle {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Throttle(Clock::duration interval) : interval_(interval) {}

  // Runs it if the interval has passed, and if it then takes at most a tenth of the time.
  template <typename Chore>
  void Run(Chore chore) {
    constexpr int kRestPerWork = 9;
    const Clock::time_point start = Clock::now();
    if (start < next_) return;
    chore();
    const Clock::time_point end = Clock::now();
    next_ = end + std::max(interval_, kRestPerWork * (end - start));
  }

 private:
  Clock::duration interval_;
  Clock::time_point next_;
};

}  // namespace eyelid
