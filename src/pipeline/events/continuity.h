#pragma once

// Helpers for a log that is read in parts, or written by more than one run.

#include <map>
#include <span>

#include "pipeline/events/event.h"
#include "pipeline/events/observation.h"

namespace eyelid::pipeline {

// Each adds `by` to all the times in its argument, to move it onto another timeline.
void Shift(Observation& observation, Time by);
void Shift(Event& event, Time by);

// The state at the end of a log, from which a later part can continue.
class LogSummary {
 public:
  explicit LogSummary(std::span<const vision::Sighting> stationary_objects = {});

  void Add(const Observation& observation);

  // Whether nothing is in progress or undecided, so that no later response can change the events so
  // far.
  [[nodiscard]] bool QuietAt(Time time) const { return time > busy_until_; }
  // The last sighting of each confirmed object that is stationary.
  [[nodiscard]] const std::vector<vision::Sighting>& stationary() const { return stationary_; }
  [[nodiscard]] int next_track() const { return next_track_; }

 private:
  void RemoveStationary(int track);

  std::vector<vision::Sighting> stationary_;
  Time busy_until_ = Time::min();
  int next_track_ = 0;
};

// Renumbers a new tracker's tracks so that they continue an old tracker's log. The new tracker
// finds the stationary objects afresh, and they must not be reported as new.
class TrackRemapper {
 public:
  explicit TrackRemapper(const LogSummary& summary = LogSummary())
      : unmatched_(summary.stationary()), first_track_(summary.next_track()) {}

  void Apply(Observation& observation);

 private:
  void MatchStationary(const vision::Sighting& sighting);
  [[nodiscard]] int TrackFor(int new_track) const;

  std::vector<vision::Sighting> unmatched_;
  // The old sightings that have been matched, by the new tracker's track number.
  std::map<int, vision::Sighting> matched_;
  int first_track_;
};

}  // namespace eyelid::pipeline
