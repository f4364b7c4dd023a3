#pragma once

#include <vector>

#include "vision/types/detection.h"
#include "vision/types/trajectory.h"

namespace eyelid::vision {

// A visit is over when empty answers span this long.
inline constexpr Time kVisitGap = 2s;

// How far a subject may get between answers, in its own lengths.
inline constexpr float kMaxTravelInLengths = 2;

enum class MotionState : uint8_t {
  kMoving,      // It has arrived or shifted since it was last seen.
  kStopped,     // It has moved, and not stood for long enough to be scenery.
  kNeverMoved,  // It was already there, and has not been watched for long enough to be scenery.
  kScenery,
};

// A wanted finding, with what the camera's tracker makes of it.
struct Sighting : Finding {
  int track = 0;
  MotionState motion_state = MotionState::kNeverMoved;
  bool confirmed = false;        // The teacher has been sure of this track, now or before.
  bool newly_confirmed = false;  // Now, and never before.
  bool is_foreground = false;    // It differs from the background, so a gate could see it.
  Trajectory trajectory;         // Where it was followed since its last sighting.

  [[nodiscard]] bool Active() const {
    return motion_state == MotionState::kMoving || motion_state == MotionState::kStopped;
  }
  // What makes a frame occupied. A parked car does not.
  [[nodiscard]] bool IsSubject() const { return confirmed && Active(); }
  // A person or animal that may yet turn out to be one.
  [[nodiscard]] bool IsStationaryCandidate() const {
    return confirmed && motion_state == MotionState::kNeverMoved && kind != Kind::kVehicle;
  }
  // What a gate should not have skipped. A newcomer may be too small or dim to show as moving.
  [[nodiscard]] bool ShouldPassGate() const {
    return IsSubject() || (newly_confirmed && kind != Kind::kVehicle);
  }
};

// Something that was at rest is no longer in its place.
struct Departure {
  Sighting last;  // Its last sighting.
  TimeSpan when;  // From when it was last there to when it was first missed.
};

// Something at rest, and when it was last known to be in its place.
struct StationaryObject {
  Finding finding;
  Time last_present{};
};

// What a tracker makes of one answer.
struct TrackChanges {
  std::vector<Sighting> sightings;
  std::vector<Departure> departures;
  std::vector<int> returns;  // Tracks that had seemed to depart, but were only hidden.
};

}  // namespace eyelid::vision
