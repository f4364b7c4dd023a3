#include "events/continuity.h"

#include <algorithm>

namespace eyelid {
namespace {

// For so long a subject may become scenery, turn out to have been one, or come out of hiding.
constexpr Time kUndecided = 65s;
// A visit's gap, its clip's tail, and a recheck.
constexpr Time kAfterVisit = 2 * kVisitGap + 1s;
constexpr size_t kMostResting = 256;
constexpr float kSameRestingOverlap = 0.5F;

void ShiftTrail(Trail& trail, Time by) {
  for (Waypoint& waypoint : trail) waypoint.time += by;
}

}  // namespace

void Shift(Observation& observation, Time by) {
  observation.time += by;
  for (Sighting& sighting : observation.sightings) ShiftTrail(sighting.approach, by);
  for (Departure& departure : observation.departures) {
    departure.when = {departure.when.start + by, departure.when.end + by};
    ShiftTrail(departure.last.approach, by);
  }
}

void Shift(Event& event, Time by) {
  event.span = {event.span.start + by, event.span.end + by};
  event.best_time += by;
  for (Subject& subject : event.subjects) ShiftTrail(subject.path, by);
}

Recap::Recap(std::span<const Sighting> resting) : resting_(resting.begin(), resting.end()) {
  for (const Sighting& thing : resting) free_track_ = std::max(free_track_, thing.track + 1);
}

void Recap::Forget(int track) {
  std::erase_if(resting_, [&](const Sighting& thing) { return thing.track == track; });
}

void Recap::Note(const Observation& observation) {
  const auto busy_for = [&](Time length) {
    busy_until_ = std::max(busy_until_, observation.time + length);
  };
  for (const Departure& departure : observation.departures) {
    Forget(departure.last.track);
    busy_for(departure.last.stance == Stance::kScenery ? kUndecided : kAfterVisit);
  }
  for (const Sighting& sighting : observation.sightings) {
    free_track_ = std::max(free_track_, sighting.track + 1);
    Forget(sighting.track);
    if (sighting.stance == Stance::kMoving) {
      busy_for(kAfterVisit);
      continue;
    }
    if (sighting.stance != Stance::kScenery) busy_for(kUndecided);
    if (!sighting.confirmed) continue;
    if (resting_.size() >= kMostResting) resting_.erase(resting_.begin());
    resting_.push_back(sighting);
    resting_.back().approach.clear();
  }
}

void Splice::Recognise(const Sighting& sighting) {
  if (sighting.stance != Stance::kUnmoved || claimed_.contains(sighting.track)) return;
  const auto likeness = [&](const Sighting& thing) {
    return thing.kind == sighting.kind ? Overlap(thing.box, sighting.box) : 0;
  };
  const auto best = std::ranges::max_element(unclaimed_, {}, likeness);
  if (best == unclaimed_.end() || likeness(*best) < kSameRestingOverlap) return;
  claimed_.emplace(sighting.track, *best);
  unclaimed_.erase(best);
}

int Splice::TrackFor(int own) const {
  const auto known = claimed_.find(own);
  return known != claimed_.end() ? known->second.track : first_track_ + own;
}

void Splice::Apply(Observation& observation) {
  const auto carry_on = [&](Sighting& sighting) {
    if (const auto known = claimed_.find(sighting.track); known != claimed_.end()) {
      sighting.confirmed = true;
      sighting.first_find = false;
      if (sighting.stance == Stance::kUnmoved) sighting.stance = known->second.stance;
    }
    sighting.track = TrackFor(sighting.track);
  };
  for (Sighting& sighting : observation.sightings) {
    Recognise(sighting);
    carry_on(sighting);
  }
  for (Departure& departure : observation.departures) carry_on(departure.last);
  for (int& track : observation.returns) track = TrackFor(track);
}

}  // namespace eyelid
