#pragma once

#include <vector>

#include "core/detection.h"
#include "core/trail.h"

namespace eyelid {

// A visit is over when empty answers span this long.
inline constexpr Time kVisitGap = 2s;

// How far a subject may get between answers, in its own lengths.
inline constexpr float kReachInLengths = 2;

enum class Stance : uint8_t {
  kMoving,    // It has arrived or shifted since it was last seen.
  kStanding,  // It has moved, and not stood for long enough to be scenery.
  kUnmoved,   // It was already there, and has not been watched for long enough to be scenery.
  kScenery,
};

// A wanted finding, with what the camera's tracker makes of it.
struct Sighting : Finding {
  int track = 0;
  Stance stance = Stance::kUnmoved;
  bool confirmed = false;   // The teacher has been sure of this track, now or before.
  bool first_find = false;  // Now, and never before.
  bool stands_out = false;  // It differs from the background, so a gate could see it.
  Trail approach;           // Where it was followed since its last sighting.

  [[nodiscard]] bool Active() const {
    return stance == Stance::kMoving || stance == Stance::kStanding;
  }
  // What makes a frame occupied. A parked car does not.
  [[nodiscard]] bool IsSubject() const { return confirmed && Active(); }
  // A person or animal that may yet turn out to be one.
  [[nodiscard]] bool IsSitter() const {
    return confirmed && stance == Stance::kUnmoved && kind != Kind::kVehicle;
  }
  // What a gate should not have skipped. A newcomer may be too small or dim to show as moving.
  [[nodiscard]] bool IsNews() const {
    return IsSubject() || (first_find && kind != Kind::kVehicle);
  }
};

// Something that was at rest is no longer in its place.
struct Departure {
  Sighting last;  // Its last sighting.
  Span when;      // From when it was last there to when it was first missed.
};

// Something at rest, and when it was last known to be in its place.
struct Vigil {
  Finding thing;
  Time until{};
};

// What a tracker makes of one answer.
struct TrackChanges {
  std::vector<Sighting> sightings;
  std::vector<Departure> departures;
  std::vector<int> returns;  // Tracks that had seemed to depart, but were only hidden.
};

}  // namespace eyelid
