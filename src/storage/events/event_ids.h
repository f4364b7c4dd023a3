#pragma once

#include <algorithm>
#include <mutex>

#include "base/time.h"

namespace eyelid::storage {

// Gives out the ids of one store's events. They come from the clock, so that the id of an event
// that was deleted is not used again. The class is thread-safe.
class EventIds {
 public:
  // Returns an id greater than any before it.
  int64_t Next(Time now) {
    const std::scoped_lock lock(mutex_);
    return last_ = std::max(last_ + 1, now / 1ms);
  }

  // Makes every later id greater than this one.
  void Reserve(int64_t id) {
    const std::scoped_lock lock(mutex_);
    last_ = std::max(last_, id);
  }

 private:
  std::mutex mutex_;
  int64_t last_ = 0;
};

}  // namespace eyelid::storage
