#pragma once

#include <span>
#include <string>
#include <vector>

#include "vision/types/labels.h"
#include "vision/types/trajectory.h"
#include "vision/types/zones.h"

namespace eyelid::pipeline {

// The labels and zones that the indices in a log refer to. Events hold names instead, since they
// outlast a change of teacher or zones.
struct Names {
  std::span<const vision::Label> labels;
  std::span<const vision::Zone> zones;
};

// One person, vehicle or animal in an event.
struct Subject {
  std::string label;               // The label that the teacher gave it most.
  vision::Trajectory path;         // Its path from its first sighting to its last.
  std::vector<std::string> zones;  // The zones that it entered, in order of entry.

  bool operator==(const Subject&) const = default;
};

// Returns a path's overall direction: "left", "right", "up", "down", "nearer", "farther", "back" to
// where it began, or "none".
const char* DirectionOf(const vision::Trajectory& path);

// Merges the subjects of an event that continued across a gap in the video. A subject that was
// present as the gap began is joined to one with the same label that is nearby as it ends.
std::vector<Subject> JoinAcrossGap(std::vector<Subject> before, const std::vector<Subject>& after);

}  // namespace eyelid::pipeline
