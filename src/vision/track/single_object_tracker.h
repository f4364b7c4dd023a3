#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "base/box.h"
#include "base/plane.h"

namespace eyelid::vision {

enum class TrackQuality : uint8_t {
  kGood,
  kChanged,  // The target is tracked, but no longer looks as it did when it was detected.
  kLost,     // The box is only the target's last known position.
};

struct TrackResult {
  Box box;
  TrackQuality quality = TrackQuality::kGood;
};

// Tracks one target from frame to frame, at much less cost than detecting it.
class SingleObjectTracker {
 public:
  virtual ~SingleObjectTracker() = default;

  virtual TrackResult Update(const Plane& picture) = 0;
};

// Starts a tracker on a box that was detected in this picture.
using TrackerFactory =
    std::function<std::unique_ptr<SingleObjectTracker>(const Plane&, const Box&)>;

}  // namespace eyelid::vision
