#pragma once

// Helpers for a log that is read in parts, or written by more than one run.

#include <map>
#include <vector>

#include "pipeline/events/checkpoint.h"
#include "pipeline/events/observation.h"

namespace eyelid::pipeline {

// Each adds `by` to all the times in its argument, to move it onto another timeline.
void Shift(Observation& observation, Time by);
void Shift(Event& event, Time by);

// Renumbers a new tracker's tracks so that they continue an old tracker's log. The new tracker
// finds the stationary objects afresh, and they must not be reported as new.
class TrackRemapper {
 public:
  explicit TrackRemapper(const Checkpoint& start = {})
      : unmatched_(start.stationary.objects), first_track_(start.next_track) {}

  void Apply(Observation& observation);

 private:
  void MatchStationary(const vision::Sighting& sighting);
  [[nodiscard]] int TrackFor(int new_track) const;

  std::vector<StationaryMap::Object> unmatched_;
  // The old sightings that have been matched, by the new tracker's track number.
  std::map<int, vision::Sighting> matched_;
  int first_track_;
};

}  // namespace eyelid::pipeline
