#pragma once

#include "base/time.h"

namespace eyelid::video {

// Picks the first frame at or after each tick.
class FrameSampler {
 public:
  FrameSampler(double fps, Time start);
  bool Accept(Time time);

 private:
  double fps_;
  double next_tick_;
};

}  // namespace eyelid::video
