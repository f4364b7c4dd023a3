#include "video/media/frame_sampler.h"

#include <cmath>

namespace eyelid::video {
namespace {

// Time stamps are rounded to whole microseconds, and one that was rounded down must still count as
// on its tick.
constexpr Time kRounding{1};

}  // namespace

FrameSampler::FrameSampler(double fps, Time start)
    : fps_(fps), next_tick_(std::ceil(Seconds(start - kRounding) * fps)) {}

bool FrameSampler::Accept(Time time) {
  const double tick = std::floor(Seconds(time + kRounding) * fps_);
  if (tick < next_tick_) return false;
  next_tick_ = tick + 1;
  return true;
}

}  // namespace eyelid::video
