#pragma once

#include <string>
#include <vector>

#include "track/follower.h"

namespace eyelid {

struct NamedTracker {
  std::string name;
  Recruit recruit;
  bool lamps_only =
      false;  // It finds a lamp's own outline, so it is given the box with no padding.
};

// Each of OpenCV's that needs no trained model, and then Eyelid's two.
std::vector<NamedTracker> AllTrackers();

}  // namespace eyelid
