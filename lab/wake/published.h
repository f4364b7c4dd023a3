#pragma once

#include "lab/wake/wake_policy.h"
#include "lab/wake/world.h"

namespace eyelid::lab {

// Makes the published method, which has a Gaussian process, a particle filter and a controller.
std::unique_ptr<WakePolicy> MakeS2gpr(const WakeTrial& trial);
// Makes the published controller, given the true distance and the true probability of a detection.
std::unique_ptr<WakePolicy> MakeGroundTruth(const WakeTrial& trial, const World& world);

}  // namespace eyelid::lab
