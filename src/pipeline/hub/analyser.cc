#include "pipeline/hub/analyser.h"

#include "pipeline/events/picture_events.h"

namespace eyelid::pipeline {

void Analyser::ResetTracker() {
  tracker_ = {};
  remapper_ = TrackRemapper(events_.next_track());
  last_time_.reset();
}

Observation Analyser::Track(const DetectRequest& request, std::vector<vision::Finding> findings) {
  const Time time = request.view->time;
  if (last_time_ > time) ResetTracker();  // A clock was set back.
  last_time_ = time;

  // Only the camera sees the frames between requests, so it says how long objects stayed in place.
  tracker_.SetStationaryObjects(request.stationary_objects);
  vision::TrackChanges changes =
      tracker_.Update(request.view, findings, request.trajectories).changes;
  Observation observation{std::move(changes), request.send_decision, time, request.frame_number,
                          std::move(findings)};
  for (vision::Sighting& sighting : observation.sightings) {
    for (vision::Waypoint& waypoint : sighting.trajectory) {
      const vision::Finding there{
          {sighting.label, sighting.score, waypoint.box}, sighting.kind, sighting.verdict};
      waypoint.zones = detector_.zone_filter().Apply(there).zones;
    }
  }
  remapper_.Apply(observation, events_.stationary());
  events_.Add(observation);
  return observation;
}

Observation Analyser::ObservePicture(const DetectRequest& request,
                                     std::vector<vision::Finding> findings) {
  vision::TrackChanges changes = PictureSightings(*request.view, findings);
  return {std::move(changes), request.send_decision, request.view->time, request.frame_number,
          std::move(findings)};
}

EventBuilder::Changes Analyser::SetDetector(Detector detector) {
  detector_ = std::move(detector);
  EventBuilder::Changes changes = events_.Restart();
  ResetTracker();
  return changes;
}

}  // namespace eyelid::pipeline
