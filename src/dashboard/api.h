#pragma once

#include <optional>

#include "dashboard/access.h"
#include "live/live_hub.h"

namespace eyelid {

// The refusal that a request gets without its body being read, if it gets one.
std::optional<Response> Screen(const Request& request, const Access& access);

// The answer to one that was not refused. docs/dashboard.md lists the calls.
Response Respond(const Request& request, const Access& access, LiveHub& hub);

}  // namespace eyelid
