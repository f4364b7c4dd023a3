#pragma once

#include <cstdint>
#include <vector>

#include "base/box.h"
#include "base/time.h"

namespace eyelid::vision {

struct Waypoint {
  Time time{};
  Box box;
  uint32_t zones = 0;  // As Finding::zones. It is set once a hub has applied the camera's zones.

  bool operator==(const Waypoint&) const = default;
};

// The positions of one object, in time order.
using Trajectory = std::vector<Waypoint>;

// This is enough for the turns of a long visit, and small enough to send and store with every
// response.
inline constexpr size_t kMaxWaypoints = 48;

// A step shorter than this, in the object's own lengths, is not added to a trajectory.
inline constexpr float kMinStepInLengths = 0.05F;

// Adds a waypoint. A full trajectory first drops the waypoint that is best interpolated from its
// neighbours.
void AppendWaypoint(Trajectory& trajectory, const Waypoint& waypoint);

}  // namespace eyelid::vision
