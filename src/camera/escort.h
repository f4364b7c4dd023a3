#pragma once

#include "camera/policy.h"
#include "track/pursuit.h"
#include "track/tracker.h"

namespace eyelid {

// Follows the teacher's subjects through the frames that it does not see.
class Escort {
 public:
  explicit Escort(Time frame_interval = 1s);

  // Follows them into this view, and fills in that part of the situation.
  void Follow(const View& view, Situation& situation);
  // Takes an answer about the frame of this time, once the tracker has.
  void Hear(Time time, std::span<const Sighting> sightings, const Tracker& tracker);
  // Of those who had moved by this time.
  [[nodiscard]] std::vector<Trail> Trails(Time until) const;

 private:
  Pursuit pursuit_;
  bool outrun_ = false;  // The last answer showed someone moving, whatever their follower said.
  std::vector<int> sitters_;  // Those of its targets that have never moved.
};

}  // namespace eyelid
