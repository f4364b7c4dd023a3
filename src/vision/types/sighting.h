#pragma once

#include <vector>

#include "vision/types/absence_timer.h"
#include "vision/types/detection.h"
#include "vision/types/trajectory.h"

namespace eyelid::vision {

// How far a subject may move between teacher responses, in its own lengths.
inline constexpr float kMaxTravelInLengths = 2;

enum class MotionState : uint8_t {
  kMoving,      // It has arrived or shifted since it was last seen.
  kStopped,     // It has moved, and has not been stationary for long enough to be scenery.
  kNeverMoved,  // It was already there, and has not been watched for long enough to be scenery.
  kScenery,
};

// A wanted finding, with the state of its track.
struct Sighting : Finding {
  int track = 0;
  MotionState motion_state = MotionState::kNeverMoved;
  bool confirmed = false;        // The teacher has been sure of this track, now or before.
  bool newly_confirmed = false;  // The teacher is sure of this track for the first time.
  bool is_foreground = false;    // It differs from the background, so a gate could see it.
  Trajectory trajectory;         // The tracked path since the previous sighting.

  [[nodiscard]] bool Active() const {
    return motion_state == MotionState::kMoving || motion_state == MotionState::kStopped;
  }
  // Whether this sighting makes its frame count as occupied. A parked car does not.
  [[nodiscard]] bool IsSubject() const { return confirmed && Active(); }
  // Whether this is a person or animal that has not moved yet, but may turn out to be a subject.
  [[nodiscard]] bool IsStationaryCandidate() const {
    return confirmed && motion_state == MotionState::kNeverMoved && kind != Kind::kVehicle;
  }
  // Whether a gate would be wrong to skip this sighting. A new arrival counts even if it is too
  // small or dim to show as moving.
  [[nodiscard]] bool ShouldPassGate() const {
    return IsSubject() || (newly_confirmed && kind != Kind::kVehicle);
  }
};

// A stationary object is no longer in its place.
struct Departure {
  Sighting last;  // Its last sighting.
  TimeSpan when;  // From when it was last present to when it was first missed.
};

// A stationary object, and when it was last known to be in its place.
struct StationaryObject {
  Finding finding;
  Time last_present{};
};

// The changes that one teacher response makes to a tracker's tracks.
struct TrackChanges {
  std::vector<Sighting> sightings;
  std::vector<Departure> departures;
  std::vector<int> returns;  // Tracks that had seemed to depart, but were only hidden.
};

}  // namespace eyelid::vision
