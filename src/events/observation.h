#pragma once

#include <vector>

#include "link/messages.h"

namespace eyelid {

// One entry of the hub's log: a frame that the teacher saw. Events follow from the log alone.
struct Observation : TrackChanges {
  Time time{};
  int64_t frame_number = 0;
  Reason reason = Reason::kUngated;
  double probability = 1;
  std::vector<Finding> findings;  // All that the teacher saw, wanted or not.
};

}  // namespace eyelid
