#pragma once

#include <optional>
#include <span>
#include <vector>

#include "vision/track/drift_detector.h"
#include "vision/track/single_object_tracker.h"
#include "vision/types/trajectory.h"

namespace eyelid::vision {

// The detect-then-track loop, for subjects and for lamps alike. Its owner passes in every frame,
// and runs the costly detector only when a track has degraded or a deadline has passed. Tracking
// allocates nothing beyond what the single-object trackers do.
class DetectAndTrack {
 public:
  struct Target {
    int id = 0;
    TrackResult result;
    Trajectory trajectory;  // The path since its detection, with a waypoint for each visible step.
    bool moved = false;     // It has left the place where it was detected, or is about to.
    bool ever_tracked = false;  // It has been tracked with good quality at some time.
    // The latest detection missed it, so it no longer makes another detection due.
    bool missed = false;
    std::unique_ptr<SingleObjectTracker> tracker;
    Box detected_area;  // The box in which it was detected, with a margin for jitter.
    DriftDetector drift;

    [[nodiscard]] bool Degraded() const { return !missed && result.quality != TrackQuality::kGood; }
  };
  struct Match {
    int id = 0;
    Box box;
  };

  // Detections may arrive up to `frames_kept` - 1 frames late. Each buffered picture starts as
  // `blank`.
  explicit DetectAndTrack(TrackerFactory factory, size_t frames_kept = 1, const Plane& blank = {});

  // Calls `draw` to fill in the new frame's picture, and tracks every target into that frame.
  template <typename Draw>
  void Advance(Time time, Draw draw) {
    BufferedFrame& frame = buffer_[frames_++ % buffer_.size()];
    frame.time = time;
    draw(frame.picture);
    for (Target& target : targets_) Track(target, frame);
  }
  [[nodiscard]] const Plane& picture() const { return Back(0).picture; }

  // Whether a track has degraded, or the last detection is at least this old.
  [[nodiscard]] bool DetectionDue(Time deadline) const;

  // Gives each box the id of the target that it overlaps most, or a new one.
  std::vector<Match> Associate(std::span<const Box> boxes);
  // Takes the detections for the frame at this time, and tracks them forward to the present frame.
  // Other targets are still tracked, until they are dropped.
  void OnDetections(Time time, std::span<const Match> matches);
  template <typename Test>
  void DropIf(Test test) {
    std::erase_if(targets_, test);
  }

  [[nodiscard]] const std::vector<Target>& targets() const { return targets_; }

 private:
  struct BufferedFrame {
    Time time{};
    Plane picture;
  };

  [[nodiscard]] const BufferedFrame& Back(size_t age) const {
    return buffer_[(frames_ - 1 - age) % buffer_.size()];
  }
  [[nodiscard]] std::optional<size_t> AgeOf(Time time) const;
  static void Track(Target& target, const BufferedFrame& frame);

  TrackerFactory factory_;
  std::vector<BufferedFrame> buffer_;  // A ring buffer of the latest frames.
  size_t frames_ = 0;
  std::vector<Target> targets_;
  std::optional<Time> last_detection_;
  int next_id_ = 0;
};

}  // namespace eyelid::vision
