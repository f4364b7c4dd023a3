#pragma once

#include "live/reports.h"

namespace eyelid {

// In Prometheus's text format.
std::string Metrics(const HubReport& hub);

}  // namespace eyelid
