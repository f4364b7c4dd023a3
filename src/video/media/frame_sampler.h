#pragma once

#include "base/time.h"

namespace eyelid::video {

// Samples a video at `fps`, by accepting the first frame at or after each tick of that rate.
class FrameSampler {
 public:
  FrameSampler(double fps, Time start);
  bool Accept(Time time);

 private:
  double fps_;
  double next_tick_;
};

}  // namespace eyelid::video
