#pragma once

#include <string>
#include <utility>
#include <vector>

#include "addons/lamps/lamp_detector.h"

namespace eyelid::run {

// The values of --discover: our own way, and then the published route, in which general object
// proposals are put to a test of their contours.
const std::vector<std::pair<std::string, addons::LampDetector>>& DiscoveryMethods();

}  // namespace eyelid::run
