#pragma once

#include "pipeline/camera/scheduler.h"
#include "vision/track/detect_and_track.h"
#include "vision/track/tracker.h"

namespace eyelid::pipeline {

// Follows the teacher's subjects through the frames that it does not see.
class InterFrameTracker {
 public:
  explicit InterFrameTracker(Time frame_interval = 1s);

  // Follows them into this view, and fills in that part of the situation.
  void Update(const vision::View& view, FrameState& state);
  // Takes an answer about the frame of this time, once the tracker has.
  void OnResponse(Time time, std::span<const vision::Sighting> sightings,
                  const vision::Tracker& tracker);
  // Of those who had moved by this time.
  [[nodiscard]] std::vector<vision::Trajectory> Trajectories(Time until) const;

 private:
  vision::DetectAndTrack tracking_;
  bool outrun_ = false;  // The last answer showed someone moving, whatever their follower said.
  std::vector<int> sitters_;  // Those of its targets that have never moved.
};

}  // namespace eyelid::pipeline
