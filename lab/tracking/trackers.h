#pragma once

#include <string>
#include <vector>

#include "vision/track/single_object_tracker.h"

namespace eyelid::lab {

struct NamedTracker {
  std::string name;
  vision::TrackerFactory factory;
  // Whether the tracker finds a lamp's own outline, and so starts from a box with no padding.
  bool lamps_only = false;
};

// Returns each of OpenCV's trackers that needs no trained model, and then Eyelid's two.
std::vector<NamedTracker> AllTrackers();

}  // namespace eyelid::lab
