#pragma once

#include <string>
#include <vector>

#include "vision/track/single_object_tracker.h"

namespace eyelid::lab {

struct NamedTracker {
  std::string name;
  vision::TrackerFactory factory;
  bool lamps_only =
      false;  // It finds a lamp's own outline, so it is given the box with no padding.
};

// Each of OpenCV's that needs no trained model, and then Eyelid's two.
std::vector<NamedTracker> AllTrackers();

}  // namespace eyelid::lab
