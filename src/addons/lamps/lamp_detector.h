#pragma once

#include <functional>
#include <vector>

#include "addons/lamps/stripes.h"

namespace eyelid::addons {

// A patch of light that is worth following.
struct LampCandidate {
  Box box;
  Pattern pattern = Pattern::kPlain;
};

// Searches a whole picture, given the camera's row rate. The striped come first.
using LampDetector = std::function<std::vector<LampCandidate>(const Plane&, double row_rate)>;

// Our own way: blobs at four brightnesses, judged by their stripes. It also gives the few
// brightest that have none, so that a user can be told why they were not read.
std::vector<LampCandidate> DetectStripedLamps(const Plane& picture, double row_rate);

}  // namespace eyelid::addons
