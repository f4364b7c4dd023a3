#pragma once

#include "lab/wake/wake_policy.h"
#include "lab/wake/world.h"

namespace eyelid::lab {

// The published method: a Gaussian process, a particle filter and a controller.
std::unique_ptr<WakePolicy> MakeS2gpr(const WakeTrial& trial);
// The same controller, told the true distance and the true chance of a detection.
std::unique_ptr<WakePolicy> MakeGroundTruth(const WakeTrial& trial, const World& world);

}  // namespace eyelid::lab
