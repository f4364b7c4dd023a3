#include "pipeline/events/continuity.h"

#include <algorithm>

namespace eyelid::pipeline {
namespace {

// For this long, a stationary object may yet become scenery, turn out to have been a subject, or
// reappear from behind something.
constexpr Time kUndecided = 65s;
// This covers the gap that ends a visit, the tail of its clip, and a recheck.
constexpr Time kAfterVisit = 2 * vision::kVisitGap + 1s;
constexpr size_t kMaxStationary = 256;
constexpr float kSameStationaryOverlap = 0.5F;

void ShiftTrajectory(vision::Trajectory& trajectory, Time by) {
  for (vision::Waypoint& waypoint : trajectory) waypoint.time += by;
}

}  // namespace

void Shift(Observation& observation, Time by) {
  observation.time += by;
  for (vision::Sighting& sighting : observation.sightings) ShiftTrajectory(sighting.trajectory, by);
  for (vision::Departure& departure : observation.departures) {
    departure.when = {departure.when.start + by, departure.when.end + by};
    ShiftTrajectory(departure.last.trajectory, by);
  }
}

void Shift(Event& event, Time by) {
  event.span = {event.span.start + by, event.span.end + by};
  event.best_time += by;
  for (Subject& subject : event.subjects) ShiftTrajectory(subject.path, by);
}

LogSummary::LogSummary(std::span<const vision::Sighting> stationary_objects)
    : stationary_(stationary_objects.begin(), stationary_objects.end()) {
  for (const vision::Sighting& object : stationary_objects)
    next_track_ = std::max(next_track_, object.track + 1);
}

void LogSummary::RemoveStationary(int track) {
  std::erase_if(stationary_, [&](const vision::Sighting& object) { return object.track == track; });
}

void LogSummary::Add(const Observation& observation) {
  const auto busy_for = [&](Time length) {
    busy_until_ = std::max(busy_until_, observation.time + length);
  };
  for (const vision::Departure& departure : observation.departures) {
    RemoveStationary(departure.last.track);
    busy_for(departure.last.motion_state == vision::MotionState::kScenery ? kUndecided
                                                                          : kAfterVisit);
  }
  for (const vision::Sighting& sighting : observation.sightings) {
    next_track_ = std::max(next_track_, sighting.track + 1);
    RemoveStationary(sighting.track);
    if (sighting.motion_state == vision::MotionState::kMoving) {
      busy_for(kAfterVisit);
      continue;
    }
    if (sighting.motion_state != vision::MotionState::kScenery) busy_for(kUndecided);
    if (!sighting.confirmed) continue;
    if (stationary_.size() >= kMaxStationary) stationary_.erase(stationary_.begin());
    stationary_.push_back(sighting);
    stationary_.back().trajectory.clear();
  }
}

void TrackRemapper::MatchStationary(const vision::Sighting& sighting) {
  if (sighting.motion_state != vision::MotionState::kNeverMoved ||
      matched_.contains(sighting.track))
    return;
  const auto overlap = [&](const vision::Sighting& object) {
    return object.kind == sighting.kind ? Iou(object.box, sighting.box) : 0;
  };
  const auto best = std::ranges::max_element(unmatched_, {}, overlap);
  if (best == unmatched_.end() || overlap(*best) < kSameStationaryOverlap) return;
  matched_.emplace(sighting.track, *best);
  unmatched_.erase(best);
}

int TrackRemapper::TrackFor(int new_track) const {
  const auto known = matched_.find(new_track);
  return known != matched_.end() ? known->second.track : first_track_ + new_track;
}

void TrackRemapper::Apply(Observation& observation) {
  const auto remap = [&](vision::Sighting& sighting) {
    if (const auto known = matched_.find(sighting.track); known != matched_.end()) {
      sighting.confirmed = true;
      sighting.newly_confirmed = false;
      if (sighting.motion_state == vision::MotionState::kNeverMoved)
        sighting.motion_state = known->second.motion_state;
    }
    sighting.track = TrackFor(sighting.track);
  };
  for (vision::Sighting& sighting : observation.sightings) {
    MatchStationary(sighting);
    remap(sighting);
  }
  for (vision::Departure& departure : observation.departures) remap(departure.last);
  for (int& track : observation.returns) track = TrackFor(track);
}

}  // namespace eyelid::pipeline
