#pragma once

#include "vision/track/single_object_tracker.h"

namespace eyelid::vision {

// Makes a template tracker, which searches for the best correlation near the target's predicted
// position. Its cost does not depend on the target's size, and tracking allocates nothing.
std::unique_ptr<SingleObjectTracker> MakePatchTracker(const Plane& picture, const Box& box);

}  // namespace eyelid::vision
