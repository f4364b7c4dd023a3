#pragma once

#include "track/follower.h"

namespace eyelid {

// Follows a lamp by its outline, since its stripes are never the same twice.
std::unique_ptr<Follower> FollowLamp(const Plane& picture, const Box& box, double row_rate);

}  // namespace eyelid
