#include "pipeline/events/continuity.h"

#include <algorithm>

namespace eyelid::pipeline {
namespace {

// For so long a subject may become scenery, turn out to have been one, or come out of hiding.
constexpr Time kUndecided = 65s;
// A visit's gap, its clip's tail, and a recheck.
constexpr Time kAfterVisit = 2 * vision::kVisitGap + 1s;
constexpr size_t kMaxResting = 256;
constexpr float kSameRestingOverlap = 0.5F;

void ShiftTrail(vision::Trajectory& trajectory, Time by) {
  for (vision::Waypoint& waypoint : trajectory) waypoint.time += by;
}

}  // namespace

void Shift(Observation& observation, Time by) {
  observation.time += by;
  for (vision::Sighting& sighting : observation.sightings) ShiftTrail(sighting.trajectory, by);
  for (vision::Departure& departure : observation.departures) {
    departure.when = {departure.when.start + by, departure.when.end + by};
    ShiftTrail(departure.last.trajectory, by);
  }
}

void Shift(Event& event, Time by) {
  event.span = {event.span.start + by, event.span.end + by};
  event.best_time += by;
  for (Subject& subject : event.subjects) ShiftTrail(subject.path, by);
}

LogSummary::LogSummary(std::span<const vision::Sighting> resting)
    : resting_(resting.begin(), resting.end()) {
  for (const vision::Sighting& thing : resting)
    free_track_ = std::max(free_track_, thing.track + 1);
}

void LogSummary::Forget(int track) {
  std::erase_if(resting_, [&](const vision::Sighting& thing) { return thing.track == track; });
}

void LogSummary::Add(const Observation& observation) {
  const auto busy_for = [&](Time length) {
    busy_until_ = std::max(busy_until_, observation.time + length);
  };
  for (const vision::Departure& departure : observation.departures) {
    Forget(departure.last.track);
    busy_for(departure.last.motion_state == vision::MotionState::kScenery ? kUndecided
                                                                          : kAfterVisit);
  }
  for (const vision::Sighting& sighting : observation.sightings) {
    free_track_ = std::max(free_track_, sighting.track + 1);
    Forget(sighting.track);
    if (sighting.motion_state == vision::MotionState::kMoving) {
      busy_for(kAfterVisit);
      continue;
    }
    if (sighting.motion_state != vision::MotionState::kScenery) busy_for(kUndecided);
    if (!sighting.confirmed) continue;
    if (resting_.size() >= kMaxResting) resting_.erase(resting_.begin());
    resting_.push_back(sighting);
    resting_.back().trajectory.clear();
  }
}

void TrackRemapper::Recognise(const vision::Sighting& sighting) {
  if (sighting.motion_state != vision::MotionState::kNeverMoved ||
      claimed_.contains(sighting.track))
    return;
  const auto likeness = [&](const vision::Sighting& thing) {
    return thing.kind == sighting.kind ? Iou(thing.box, sighting.box) : 0;
  };
  const auto best = std::ranges::max_element(unclaimed_, {}, likeness);
  if (best == unclaimed_.end() || likeness(*best) < kSameRestingOverlap) return;
  claimed_.emplace(sighting.track, *best);
  unclaimed_.erase(best);
}

int TrackRemapper::TrackFor(int own) const {
  const auto known = claimed_.find(own);
  return known != claimed_.end() ? known->second.track : first_track_ + own;
}

void TrackRemapper::Apply(Observation& observation) {
  const auto carry_on = [&](vision::Sighting& sighting) {
    if (const auto known = claimed_.find(sighting.track); known != claimed_.end()) {
      sighting.confirmed = true;
      sighting.newly_confirmed = false;
      if (sighting.motion_state == vision::MotionState::kNeverMoved)
        sighting.motion_state = known->second.motion_state;
    }
    sighting.track = TrackFor(sighting.track);
  };
  for (vision::Sighting& sighting : observation.sightings) {
    Recognise(sighting);
    carry_on(sighting);
  }
  for (vision::Departure& departure : observation.departures) carry_on(departure.last);
  for (int& track : observation.returns) track = TrackFor(track);
}

}  // namespace eyelid::pipeline
