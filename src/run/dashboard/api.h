#pragma once

#include <optional>

#include "run/dashboard/access.h"
#include "run/live_hub/live_hub.h"

namespace eyelid::run {

// Returns an error response if the request is refused before its body is read.
std::optional<Response> Screen(const Request& request, const Access& access);

// Handles a request that Screen() did not refuse. docs/dashboard.md lists the calls.
Response Respond(const Request& request, const Access& access, LiveHub& hub);

}  // namespace eyelid::run
