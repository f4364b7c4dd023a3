#pragma once

#include "core/time.h"

namespace eyelid {

// Picks the first frame at or after each tick.
class Ticker {
 public:
  Ticker(double fps, Time start);
  bool Takes(Time time);

 private:
  double fps_;
  double next_tick_;
};

}  // namespace eyelid
