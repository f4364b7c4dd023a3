#pragma once

#include <optional>
#include <span>
#include <vector>

#include "vision/track/drift_detector.h"
#include "vision/track/single_object_tracker.h"
#include "vision/types/trajectory.h"

namespace eyelid::vision {

// Discover once, then follow: the loop for subjects and for lamps alike. Its owner shows it every
// frame, and runs the costly discovery only when a track has decayed or a deadline has passed.
// Following allocates only what its followers do.
class DetectAndTrack {
 public:
  struct Target {
    int id = 0;
    TrackResult result;
    Trajectory trajectory;      // Since it was discovered, with a waypoint for each visible step.
    bool moved = false;         // It has left the place where it was discovered, or is about to.
    bool ever_tracked = false;  // It has been followed firmly at some time.
    bool missed = false;  // By the latest discovery, which then has nothing more to say of it.
    std::unique_ptr<SingleObjectTracker> tracker;
    Box detected_area;  // Where it was discovered, with room to fidget.
    DriftDetector drift;

    [[nodiscard]] bool Degraded() const { return !missed && result.quality != TrackQuality::kGood; }
  };
  struct Match {
    int id = 0;
    Box box;
  };

  // A discovery may come up to `frames_kept` - 1 frames late. Each kept picture starts as `blank`.
  explicit DetectAndTrack(TrackerFactory factory, size_t frames_kept = 1, const Plane& blank = {});

  // Has `draw` fill in the new frame's picture, and follows every target into it.
  template <typename Draw>
  void Advance(Time time, Draw draw) {
    BufferedFrame& shot = shots_[frames_++ % shots_.size()];
    shot.time = time;
    draw(shot.picture);
    for (Target& target : targets_) Track(target, shot);
  }
  [[nodiscard]] const Plane& picture() const { return Back(0).picture; }

  // Whether a track has decayed, or the last discovery is this old.
  [[nodiscard]] bool DetectionDue(Time deadline) const;

  // Gives each box the id of the target that it overlaps most, or a new one.
  std::vector<Match> Associate(std::span<const Box> boxes);
  // Takes what was discovered in the frame of this time, and carries it forward to the present
  // one. Other targets are still followed, until they are dropped.
  void OnDetections(Time time, std::span<const Match> finds);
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
    return shots_[(frames_ - 1 - age) % shots_.size()];
  }
  [[nodiscard]] std::optional<size_t> AgeOf(Time time) const;
  static void Track(Target& target, const BufferedFrame& shot);

  TrackerFactory factory_;
  std::vector<BufferedFrame> shots_;  // A ring.
  size_t frames_ = 0;
  std::vector<Target> targets_;
  std::optional<Time> discovered_;
  int next_id_ = 0;
};

}  // namespace eyelid::vision
