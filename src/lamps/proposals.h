#pragma once

#include <string>
#include <utility>
#include <vector>

#include "light/discovery.h"

namespace eyelid {

// The values of --discover: our own way, and then the published route, in which general object
// proposals are put to a test of their contours.
const std::vector<std::pair<std::string, Discover>>& DiscoveryMethods();

}  // namespace eyelid
