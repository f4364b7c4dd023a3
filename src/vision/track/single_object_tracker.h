#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "base/box.h"
#include "base/plane.h"

namespace eyelid::vision {

enum class TrackQuality : uint8_t {
  kGood,
  kChanged,  // It is still followed, but no longer looks as it did when it was discovered.
  kLost,     // The box is only where it last was.
};

struct TrackResult {
  Box box;
  TrackQuality quality = TrackQuality::kGood;
};

// Keeps hold of one target from frame to frame, for much less than it costs to discover it.
class SingleObjectTracker {
 public:
  virtual ~SingleObjectTracker() = default;

  virtual TrackResult Update(const Plane& picture) = 0;
};

// Starts a follower on a box that was discovered in this picture.
using TrackerFactory =
    std::function<std::unique_ptr<SingleObjectTracker>(const Plane&, const Box&)>;

}  // namespace eyelid::vision
