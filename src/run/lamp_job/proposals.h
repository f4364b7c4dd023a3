#pragma once

#include <string>
#include <utility>
#include <vector>

#include "addons/lamps/lamp_detector.h"

namespace eyelid::run {

// Returns the detectors that --discover can name. The default comes first. The rest are the
// published method, which tests the contours of general object proposals.
const std::vector<std::pair<std::string, addons::LampDetector>>& LampDetectors();

}  // namespace eyelid::run
