#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/labels.h"
#include "core/trail.h"
#include "core/zones.h"

namespace eyelid {

// One person, vehicle or animal in an event.
struct Subject {
  int label = 0;           // The one that the teacher gave it most.
  Trail path;              // From its first sighting to its last.
  std::vector<int> zones;  // Those that it entered, in that order.
};

// The same, as it is stored and shown.
struct NamedSubject {
  std::string label;
  Trail path;
  std::vector<std::string> zones;

  bool operator==(const NamedSubject&) const = default;
};

NamedSubject Named(const Subject& subject, std::span<const Label> labels,
                   std::span<const Zone> zones);

// Where a path leads, on the whole: "left", "right", "up", "down", "nearer", "farther", "back" to
// where it began, or "none".
const char* DirectionOf(const Trail& path);

// The subjects of an event that went on over a break. Those who were there as it fell, and are
// near that place after it, are the same.
std::vector<NamedSubject> JoinOverBreak(std::vector<NamedSubject> before,
                                        const std::vector<NamedSubject>& after);

}  // namespace eyelid
