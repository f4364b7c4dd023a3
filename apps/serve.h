#pragma once

#include "console.h"
#include "live/live_options.h"

namespace eyelid {

// Runs a hub and its dashboard until a signal stops it; with `own_cameras`, those too.
void Serve(const ScanOptions& shared, const LiveOptions& live, bool own_cameras, Console& console);

}  // namespace eyelid
