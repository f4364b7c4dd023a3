#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/trail.h"
#include "track/edge_alarm.h"
#include "track/follower.h"

namespace eyelid {

// Discover once, then follow: the loop for subjects and for lamps alike. Its owner shows it every
// frame, and runs the costly discovery only when a track has decayed or a deadline has passed.
// Following allocates only what its followers do.
class Pursuit {
 public:
  struct Target {
    int id = 0;
    Fix fix;
    Trail trail;           // Since it was discovered, with a waypoint for each visible step.
    bool stirred = false;  // It has left the place where it was discovered, or is about to.
    bool held = false;     // It has been followed firmly at some time.
    bool missed = false;   // By the latest discovery, which then has nothing more to say of it.
    std::unique_ptr<Follower> follower;
    Box place;  // Where it was discovered, with room to fidget.
    EdgeAlarm alarm;

    [[nodiscard]] bool Decayed() const { return !missed && fix.grip != Grip::kFirm; }
  };
  struct Find {
    int id = 0;
    Box box;
  };

  // A discovery may come up to `frames_kept` - 1 frames late. Each kept picture starts as `blank`.
  explicit Pursuit(Recruit recruit, size_t frames_kept = 1, const Plane& blank = {});

  // Has `draw` fill in the new frame's picture, and follows every target into it.
  template <typename Draw>
  void Advance(Time time, Draw draw) {
    Shot& shot = shots_[frames_++ % shots_.size()];
    shot.time = time;
    draw(shot.picture);
    for (Target& target : targets_) Follow(target, shot);
  }
  [[nodiscard]] const Plane& picture() const { return Back(0).picture; }

  // Whether a track has decayed, or the last discovery is this old.
  [[nodiscard]] bool DiscoveryDue(Time deadline) const;

  // Gives each box the id of the target that it overlaps most, or a new one.
  std::vector<Find> Identify(std::span<const Box> boxes);
  // Takes what was discovered in the frame of this time, and carries it forward to the present
  // one. Other targets are still followed, until they are dropped.
  void Take(Time time, std::span<const Find> finds);
  template <typename Test>
  void DropIf(Test test) {
    std::erase_if(targets_, test);
  }

  [[nodiscard]] const std::vector<Target>& targets() const { return targets_; }

 private:
  struct Shot {
    Time time{};
    Plane picture;
  };

  [[nodiscard]] const Shot& Back(size_t age) const {
    return shots_[(frames_ - 1 - age) % shots_.size()];
  }
  [[nodiscard]] std::optional<size_t> AgeOf(Time time) const;
  static void Follow(Target& target, const Shot& shot);

  Recruit recruit_;
  std::vector<Shot> shots_;  // A ring.
  size_t frames_ = 0;
  std::vector<Target> targets_;
  std::optional<Time> discovered_;
  int next_id_ = 0;
};

}  // namespace eyelid
