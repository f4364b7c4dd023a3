#pragma once

#include "vision/track/single_object_tracker.h"

namespace eyelid::addons {

// Tracks a lamp by its outline, because its stripes differ in every frame.
std::unique_ptr<vision::SingleObjectTracker> MakeLampOutlineTracker(const Plane& picture,
                                                                    const Box& box,
                                                                    double row_rate);

}  // namespace eyelid::addons
