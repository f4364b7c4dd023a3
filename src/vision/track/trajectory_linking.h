#pragma once

#include <span>

#include "vision/types/trajectory.h"

namespace eyelid::vision {

// Whether the box is at the picture's left or right side.
inline bool AtSideEdge(const Box& box) {
  return box.x < box.width / 4 || 1 - box.Right() < box.width / 4;
}

// Returns the waypoints after a sighting, on the trajectory that passes through it. Trajectories
// are matched by position and not by track id, since a hub numbers its own tracks, and may have had
// responses that the camera had not.
Trajectory TrajectoryAfter(const Waypoint& sighting, std::span<const Trajectory> trajectories);

// Returns the path from a sighting at `since` to the next sighting, with the tracker's drift taken
// out. It is empty if `tracked_path` does not end at the next sighting.
Trajectory CorrectDrift(const Trajectory& tracked_path, Time since, const Waypoint& next);

}  // namespace eyelid::vision
