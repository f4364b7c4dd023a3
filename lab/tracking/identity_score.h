#pragma once

#include <span>

#include "vision/types/trajectory.h"

namespace eyelid::lab {

// Returns IDF1 (Ristani et al. 2016): the share of boxes that are right in both place and identity,
// when each true track is paired with at most one of ours. The true tracks have a waypoint for each
// frame in which they appear. Ours are interpolated to the frames' times, which must be ascending.
double IdentityF1(std::span<const vision::Trajectory> truth,
                  std::span<const vision::Trajectory> ours, std::span<const Time> frames);

}  // namespace eyelid::lab
