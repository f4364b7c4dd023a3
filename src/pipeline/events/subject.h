#pragma once

#include <span>
#include <string>
#include <vector>

#include "vision/types/labels.h"
#include "vision/types/trajectory.h"
#include "vision/types/zones.h"

namespace eyelid::pipeline {

// One person, vehicle or animal in an event.
struct Subject {
  int label = 0;            // The label that the teacher gave it most.
  vision::Trajectory path;  // Its path from its first sighting to its last.
  std::vector<int> zones;   // The zones that it entered, in order of entry.
};

// A Subject with names in place of indices, as it is stored and shown.
struct NamedSubject {
  std::string label;
  vision::Trajectory path;
  std::vector<std::string> zones;

  bool operator==(const NamedSubject&) const = default;
};

NamedSubject WithNames(const Subject& subject, std::span<const vision::Label> labels,
                       std::span<const vision::Zone> zones);

// Returns a path's overall direction: "left", "right", "up", "down", "nearer", "farther", "back" to
// where it began, or "none".
const char* DirectionOf(const vision::Trajectory& path);

// Merges the subjects of an event that continued across a gap in the video. A subject that was
// present as the gap began is joined to one with the same label that is nearby as it ends.
std::vector<NamedSubject> JoinAcrossGap(std::vector<NamedSubject> before,
                                        const std::vector<NamedSubject>& after);

}  // namespace eyelid::pipeline
