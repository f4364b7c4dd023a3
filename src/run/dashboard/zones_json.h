#pragma once

// This header is heavy: include it from .cc files only.

#include "base/json.h"
#include "vision/types/zones.h"

namespace eyelid::run {

Json ZonesJson(const std::vector<vision::Zone>& zones);
// Throws std::invalid_argument, saying what to fix.
std::vector<vision::Zone> ReadZones(const Json& list);

}  // namespace eyelid::run
