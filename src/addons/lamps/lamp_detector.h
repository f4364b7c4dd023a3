#pragma once

#include <functional>
#include <vector>

#include "addons/lamps/stripes.h"

namespace eyelid::addons {

// A patch of light that is worth tracking.
struct LampCandidate {
  Box box;
  Pattern pattern = Pattern::kPlain;
};

// Searches a whole picture, given the camera's row rate. Striped candidates are listed first.
using LampDetector = std::function<std::vector<LampCandidate>(const Plane&, double row_rate)>;

// The default detector. It finds blobs at four brightness thresholds and classifies them by their
// stripes. It also returns the few brightest blobs without stripes, so that a user can be told why
// they were not read.
std::vector<LampCandidate> DetectStripedLamps(const Plane& picture, double row_rate);

}  // namespace eyelid::addons
