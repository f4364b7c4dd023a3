#pragma once

// For a log that is read in parts, or written by more than one run.

#include <map>
#include <span>

#include "pipeline/events/event.h"
#include "pipeline/events/observation.h"

namespace eyelid::pipeline {

// Onto another time line.
void Shift(Observation& observation, Time by);
void Shift(Event& event, Time by);

// What a log has come to.
class LogSummary {
 public:
  explicit LogSummary(std::span<const vision::Sighting> resting = {});

  void Add(const Observation& observation);

  // Whether nothing is going on or undecided, so that no later answer can change the events so far.
  [[nodiscard]] bool QuietAt(Time time) const { return time > busy_until_; }
  // The last sighting of each confirmed thing that is at rest.
  [[nodiscard]] const std::vector<vision::Sighting>& stationary() const { return resting_; }
  [[nodiscard]] int next_track() const { return free_track_; }

 private:
  void Forget(int track);

  std::vector<vision::Sighting> resting_;
  Time busy_until_ = Time::min();
  int free_track_ = 0;
};

// Makes what a new tracker says follow on from an old one's log. It finds the things that were at
// rest anew, and must not announce them again.
class TrackRemapper {
 public:
  explicit TrackRemapper(const LogSummary& recap = LogSummary())
      : unclaimed_(recap.stationary()), first_track_(recap.next_track()) {}

  void Apply(Observation& observation);

 private:
  void Recognise(const vision::Sighting& sighting);
  [[nodiscard]] int TrackFor(int own) const;

  std::vector<vision::Sighting> unclaimed_;
  std::map<int, vision::Sighting> claimed_;  // By the new tracker's number.
  int first_track_;
};

}  // namespace eyelid::pipeline
