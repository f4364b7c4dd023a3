#pragma once

#include "console.h"
#include "live/live_options.h"
#include "wake/frigate.h"

namespace eyelid {

// Runs a hub and its dashboard until a signal stops it; with `own_cameras`, those too.
void Serve(const ScanOptions& shared, const LiveOptions& live, bool own_cameras, Console& console);

// Runs `wake frigate` until it is asked to stop. Throws, saying what to fix.
void SwitchFrigate(const FrigateOptions& options, const MqttOptions& mqtt,
                   const std::filesystem::path& data_dir);

}  // namespace eyelid
