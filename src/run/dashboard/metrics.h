#pragma once

#include "run/live_hub/reports.h"

namespace eyelid::run {

// Returns the hub's metrics in Prometheus's text format.
std::string Metrics(const HubReport& hub);

}  // namespace eyelid::run
