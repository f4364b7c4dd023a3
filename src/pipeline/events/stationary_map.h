#pragma once

#include <vector>

#include "vision/types/sighting.h"

namespace eyelid::pipeline {

// Whether two boxes of something stationary show it in the same place.
bool Coincide(const Box& a, const Box& b);

// The confirmed objects that stand in a camera's view. A tracker starts afresh after a restart or a
// sleep and finds them again, so the map outlives it, and keeps them from being taken for arrivals.
struct StationaryMap {
  struct Object {
    vision::Sighting last;  // Its last sighting, without the trajectory.
    Time last_seen{};
    int times_missed = 0;  // The number of responses since then.
  };

  // This outlasts a night in which the teacher overlooks a statue.
  static constexpr Time kMaxUnseen = std::chrono::hours(6);
  // An object is kept for at least this many responses, which is two checks of an empty view.
  static constexpr int kMissesToForget = 4;

  // Takes one response. An object is dropped when it moves or departs, or once the teacher has
  // missed it for `max_unseen`.
  void Update(Time time, const vision::TrackChanges& changes, Time max_unseen = kMaxUnseen);
  // Returns the object that the sighting shows, by its track or by its place, or null.
  [[nodiscard]] const Object* Find(const vision::Sighting& sighting) const;
  // Drops the objects with this sighting's track or place.
  void Remove(const vision::Sighting& sighting);
  // Call this when a new tracker may reuse the objects' track numbers.
  void ForgetTracks();

  std::vector<Object> objects;
};

}  // namespace eyelid::pipeline
