#pragma once

#include <condition_variable>
#include <mutex>
#include <stop_token>

#include "base/time.h"

namespace eyelid::inline base {

// Live, time runs from 1970 in UTC. A simulation brings its own clock.
class Clock {
 public:
  virtual ~Clock() = default;

  [[nodiscard]] virtual Time Now() const {
    return std::chrono::floor<Time>(std::chrono::system_clock::now().time_since_epoch());
  }
  // Returns false, at once, when asked to stop.
  virtual bool Sleep(Time length, const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, length, [] { return false; });
    return !stop.stop_requested();
  }
};

// Something to do now and then. A clock that is set back makes it due, and does not delay it.
class IntervalTimer {
 public:
  explicit IntervalTimer(Time interval) : interval_(interval) {}

  // If it is, the wait starts again.
  bool Due(Time now) {
    if (now >= last_ && now - last_ < interval_) return false;
    last_ = now;
    return true;
  }
  void Restart(Time now) { last_ = now; }
  void Expire() { last_ = Time::max(); }

 private:
  Time interval_;
  Time last_ = Time::max();
};

}  // namespace eyelid::inline base
