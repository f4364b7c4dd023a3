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
  int label = 0;            // The one that the teacher gave it most.
  vision::Trajectory path;  // From its first sighting to its last.
  std::vector<int> zones;   // Those that it entered, in that order.
};

// The same, as it is stored and shown.
struct NamedSubject {
  std::string label;
  vision::Trajectory path;
  std::vector<std::string> zones;

  bool operator==(const NamedSubject&) const = default;
};

NamedSubject WithNames(const Subject& subject, std::span<const vision::Label> labels,
                       std::span<const vision::Zone> zones);

// Where a path leads, on the whole: "left", "right", "up", "down", "nearer", "farther", "back" to
// where it began, or "none".
const char* DirectionOf(const vision::Trajectory& path);

// The subjects of an event that went on over a break. Those who were there as it fell, and are
// near that place after it, are the same.
std::vector<NamedSubject> JoinAcrossGap(std::vector<NamedSubject> before,
                                        const std::vector<NamedSubject>& after);

}  // namespace eyelid::pipeline
