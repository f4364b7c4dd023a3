#pragma once

// For a log that is read in parts, or written by more than one run.

#include <map>
#include <span>

#include "events/event.h"
#include "events/observation.h"

namespace eyelid {

// Onto another time line.
void Shift(Observation& observation, Time by);
void Shift(Event& event, Time by);

// What a log has come to.
class Recap {
 public:
  explicit Recap(std::span<const Sighting> resting = {});

  void Note(const Observation& observation);

  // Whether nothing is going on or undecided, so that no later answer can change the events so far.
  [[nodiscard]] bool QuietAt(Time time) const { return time > busy_until_; }
  // The last sighting of each confirmed thing that is at rest.
  [[nodiscard]] const std::vector<Sighting>& resting() const { return resting_; }
  [[nodiscard]] int free_track() const { return free_track_; }

 private:
  void Forget(int track);

  std::vector<Sighting> resting_;
  Time busy_until_ = Time::min();
  int free_track_ = 0;
};

// Makes what a new tracker says follow on from an old one's log. It finds the things that were at
// rest anew, and must not announce them again.
class Splice {
 public:
  explicit Splice(const Recap& recap = Recap())
      : unclaimed_(recap.resting()), first_track_(recap.free_track()) {}

  void Apply(Observation& observation);

 private:
  void Recognise(const Sighting& sighting);
  [[nodiscard]] int TrackFor(int own) const;

  std::vector<Sighting> unclaimed_;
  std::map<int, Sighting> claimed_;  // By the new tracker's number.
  int first_track_;
};

}  // namespace eyelid
