#pragma once

#include <optional>

#include "run/dashboard/access.h"
#include "run/live_hub/live_hub.h"

namespace eyelid::run {

// The refusal that a request gets without its body being read, if it gets one.
std::optional<Response> Screen(const Request& request, const Access& access);

// The answer to one that was not refused. docs/dashboard.md lists the calls.
Response Respond(const Request& request, const Access& access, LiveHub& hub);

}  // namespace eyelid::run
