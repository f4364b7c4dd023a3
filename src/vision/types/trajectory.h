#pragma once

#include <cstdint>
#include <vector>

#include "base/box.h"
#include "base/time.h"

namespace eyelid::vision {

struct Waypoint {
  Time time{};
  Box box;
  uint32_t zones = 0;  // As in Finding, once a hub has judged it.

  bool operator==(const Waypoint&) const = default;
};

// Where something has been, in order of time.
using Trajectory = std::vector<Waypoint>;

// Enough for the turns of a long visit, and small enough to send and store with every answer.
inline constexpr size_t kMaxWaypoints = 48;

// A step shorter than this, in the lengths of what takes it, adds nothing to a trail.
inline constexpr float kMinStepInLengths = 0.05F;

// Adds a waypoint. A full trail first loses the one that its neighbours imply best.
void AppendWaypoint(Trajectory& trajectory, const Waypoint& waypoint);

}  // namespace eyelid::vision
