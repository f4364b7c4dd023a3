#pragma once

// Helpers for a log that is read in parts, or written by more than one run.

#include <map>

#include "pipeline/events/event.h"
#include "pipeline/events/observation.h"
#include "pipeline/events/stationary_map.h"

namespace eyelid::pipeline {

// Each adds `by` to all the times in its argument, to move it onto another timeline.
void Shift(Observation& observation, Time by);
void Shift(Event& event, Time by);

// Renumbers a new tracker's tracks so that they continue an old tracker's log. The new tracker
// finds the stationary objects afresh, and they must not be reported as new.
class TrackRemapper {
 public:
  // `first_track` is higher than any of the old tracker's numbers.
  explicit TrackRemapper(int first_track = 0) : first_track_(first_track) {}

  // `stationary` is the map as of the previous observation.
  void Apply(Observation& observation, const StationaryMap& stationary);

 private:
  void MatchStationary(vision::Sighting sighting, const StationaryMap& stationary);
  [[nodiscard]] int TrackFor(int new_track) const;

  // The old sightings that have been matched, by the new tracker's track number.
  std::map<int, vision::Sighting> matched_;
  int first_track_;
};

}  // namespace eyelid::pipeline
