#pragma once

#include <span>

#include "vision/types/trajectory.h"

namespace eyelid::vision {

// Whether it is at the picture's left or right side.
inline bool AtSideEdge(const Box& box) {
  return box.x < box.width / 4 || 1 - box.Right() < box.width / 4;
}

// What follows a sighting on the trail that passes through it. Trails go by place and not by
// track, since a hub numbers its tracks for itself, and may have had answers that the camera had
// not.
Trajectory TrajectoryAfter(const Waypoint& sighting, std::span<const Trajectory> trajectories);

// The way from a sighting at `since` to the next, with the follower's drift taken out. It is empty
// if the lead does not end at the next.
Trajectory CorrectDrift(const Trajectory& lead, Time since, const Waypoint& next);

}  // namespace eyelid::vision
