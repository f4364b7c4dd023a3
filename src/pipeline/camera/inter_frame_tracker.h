#pragma once

#include "pipeline/camera/scheduler.h"
#include "vision/track/detect_and_track.h"
#include "vision/track/tracker.h"

namespace eyelid::pipeline {

// Tracks the subjects that the teacher found through the frames that the teacher does not see.
class InterFrameTracker {
 public:
  explicit InterFrameTracker(Time frame_interval = 1s);

  // Tracks the subjects into this view, and fills in the tracking fields of `state`.
  void Update(const vision::View& view, FrameState& state);
  // Takes the response about the frame of this time. Call it after `tracker` has been updated.
  void OnResponse(Time time, std::span<const vision::Sighting> sightings,
                  const vision::Tracker& tracker);
  // Returns the trajectories, up to this time, of the subjects that had moved by then.
  [[nodiscard]] std::vector<vision::Trajectory> Trajectories(Time until) const;

 private:
  vision::DetectAndTrack tracking_;
  // True if the last response showed a subject moving, whatever its patch tracker reported.
  bool detected_motion_ = false;
  std::vector<int> stationary_ids_;  // The tracked targets that have never moved.
};

}  // namespace eyelid::pipeline
