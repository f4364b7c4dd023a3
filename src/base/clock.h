#pragma once

#include <condition_variable>
#include <mutex>
#include <stop_token>

#include "base/time.h"

namespace eyelid::inline base {

// The clock of a live run, which counts from 1970 in UTC. A simulation overrides it.
class Clock {
 public:
  virtual ~Clock() = default;

  [[nodiscard]] virtual Time Now() const {
    return std::chrono::floor<Time>(std::chrono::system_clock::now().time_since_epoch());
  }
  // Returns false as soon as a stop is requested.
  virtual bool Sleep(Time length, const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, length, [] { return false; });
    return !stop.stop_requested();
  }
};

// Says when a periodic task is due. Setting the clock back makes the task due instead of delaying
// it.
class IntervalTimer {
 public:
  explicit IntervalTimer(Time interval) : interval_(interval) {}

  // Returns whether the task is due, and if so starts the next interval.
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
