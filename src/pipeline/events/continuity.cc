#include "pipeline/events/continuity.h"

#include <algorithm>

namespace eyelid::pipeline {
namespace {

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
  event.files.clip_start += by;
  if (event.first_empty) *event.first_empty += by;
  for (Subject& subject : event.subjects) ShiftTrajectory(subject.path, by);
}

void TrackRemapper::MatchStationary(const vision::Sighting& sighting) {
  if (sighting.motion_state != vision::MotionState::kNeverMoved ||
      matched_.contains(sighting.track))
    return;
  const auto overlap = [&](const StationaryMap::Object& object) {
    return object.last.kind == sighting.kind ? Iou(object.last.box, sighting.box) : 0;
  };
  const auto best = std::ranges::max_element(unmatched_, {}, overlap);
  if (best == unmatched_.end() || best->last.kind != sighting.kind ||
      !Coincide(best->last.box, sighting.box))
    return;
  matched_.emplace(sighting.track, best->last);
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
