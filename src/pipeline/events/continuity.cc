#include "pipeline/events/continuity.h"

#include <algorithm>
#include <utility>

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

void TrackRemapper::MatchStationary(vision::Sighting sighting, const StationaryMap& stationary) {
  if (sighting.motion_state != vision::MotionState::kNeverMoved ||
      matched_.contains(sighting.track))
    return;
  const int new_track = std::exchange(sighting.track, TrackFor(sighting.track));
  const StationaryMap::Object* known = stationary.Find(sighting);
  if (known == nullptr || known->last.track >= first_track_) return;
  const auto taken = [&](const auto& match) { return match.second.track == known->last.track; };
  if (std::ranges::none_of(matched_, taken)) matched_.emplace(new_track, known->last);
}

int TrackRemapper::TrackFor(int new_track) const {
  const auto known = matched_.find(new_track);
  return known != matched_.end() ? known->second.track : first_track_ + new_track;
}

void TrackRemapper::Apply(Observation& observation, const StationaryMap& stationary) {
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
    MatchStationary(sighting, stationary);
    remap(sighting);
  }
  for (vision::Departure& departure : observation.departures) remap(departure.last);
  for (int& track : observation.returns) track = TrackFor(track);
}

}  // namespace eyelid::pipeline
