#pragma once

#include "vision/track/single_object_tracker.h"

namespace eyelid::addons {

// Follows a lamp by its outline, since its stripes are never the same twice.
std::unique_ptr<vision::SingleObjectTracker> MakeLampOutlineTracker(const Plane& picture,
                                                                    const Box& box,
                                                                    double row_rate);

}  // namespace eyelid::addons
