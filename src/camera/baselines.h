#pragma once

#include <memory>

#include "camera/camera_options.h"
#include "camera/policy.h"

namespace eyelid {

// Sends an evenly spaced share of the frames.
std::unique_ptr<Policy> MakePeriodicPolicy(double share);

// Sends every frame with motion, and all those for a while after a find.
std::unique_ptr<Policy> MakeFrigatePolicy(Time after_find);

// The published method: phases, a minimum rate and lazy deactivation.
std::unique_ptr<Policy> MakePhasedPolicy(const PhaseOptions& options);

}  // namespace eyelid
