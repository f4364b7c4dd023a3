#pragma once

#include <optional>
#include <span>
#include <vector>

#include "pipeline/events/continuity.h"
#include "pipeline/events/event_builder.h"
#include "pipeline/hub/detector.h"
#include "vision/track/tracker.h"

namespace eyelid::pipeline {

// The hub's half of the pipeline, for one camera: it detects, tracks and builds events. A scan
// calls it through a LocalHub, and a live hub feeds it from a queue. Each request takes these
// steps:
//
//   findings = analyser.detector().Detect(request).findings;
//   observation = analyser.Track(request, findings);
//   changes = analyser.UpdateEvents();  // A scan does this only when it stores its results.
class Analyser {
 public:
  Analyser(Detector detector, EventBuilder::Options options)
      : detector_(std::move(detector)), events_(std::move(options)) {}

  // Starts a new tracker, as a camera does for each unbroken stretch of video. It takes over the
  // stationary objects of the log so far.
  void ResetTracker();
  // Tracks the findings for a frame of video, and logs the observation that it returns.
  Observation Track(const DetectRequest& request, std::vector<vision::Finding> findings);
  // Returns the observation for a picture, which is neither tracked nor logged.
  static Observation ObservePicture(const DetectRequest& request,
                                    std::vector<vision::Finding> findings);
  // See EventBuilder::Update.
  EventBuilder::Changes UpdateEvents(std::span<const Event> earlier = {}) {
    return events_.Update(detector_.names(), earlier);
  }

  // Tracks and the log refer to zones by index, so both start afresh with a new detector.
  EventBuilder::Changes SetDetector(Detector detector);

  [[nodiscard]] const Detector& detector() const { return detector_; }
  [[nodiscard]] const vision::Tracker& tracker() const { return tracker_; }
  EventBuilder& events() { return events_; }
  [[nodiscard]] const EventBuilder& events() const { return events_; }

 private:
  Detector detector_;
  vision::Tracker tracker_;
  TrackRemapper remapper_;
  std::optional<Time> last_time_;  // The time of the tracker's last frame.
  EventBuilder events_;
};

}  // namespace eyelid::pipeline
