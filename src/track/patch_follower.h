#pragma once

#include "track/follower.h"

namespace eyelid {

// Follows anything by its look: it seeks the best correlation near where the target was heading.
// Its cost does not depend on the target's size, and following allocates nothing.
std::unique_ptr<Follower> FollowPatch(const Plane& picture, const Box& box);

}  // namespace eyelid
