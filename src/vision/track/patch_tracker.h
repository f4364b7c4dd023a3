#pragma once

#include "vision/track/single_object_tracker.h"

namespace eyelid::vision {

// Follows anything by its look: it seeks the best correlation near where the target was heading.
// Its cost does not depend on the target's size, and following allocates nothing.
std::unique_ptr<SingleObjectTracker> MakePatchTracker(const Plane& picture, const Box& box);

}  // namespace eyelid::vision
