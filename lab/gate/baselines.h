#pragma once

#include <memory>

#include "pipeline/camera/scheduler.h"

namespace eyelid::lab {

// Sends an evenly spaced share of the frames.
std::unique_ptr<pipeline::Scheduler> MakePeriodicScheduler(double share);
// Sends every frame with motion, and every frame for a while after something is found.
std::unique_ptr<pipeline::Scheduler> MakeFrigateScheduler(Time after_detection);

}  // namespace eyelid::lab
