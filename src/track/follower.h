#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "core/box.h"
#include "core/plane.h"

namespace eyelid {

enum class Grip : uint8_t {
  kFirm,
  kChanged,  // It is still followed, but no longer looks as it did when it was discovered.
  kLost,     // The box is only where it last was.
};

struct Fix {
  Box box;
  Grip grip = Grip::kFirm;
};

// Keeps hold of one target from frame to frame, for much less than it costs to discover it.
class Follower {
 public:
  virtual ~Follower() = default;

  virtual Fix Follow(const Plane& picture) = 0;
};

// Starts a follower on a box that was discovered in this picture.
using Recruit = std::function<std::unique_ptr<Follower>(const Plane&, const Box&)>;

}  // namespace eyelid
