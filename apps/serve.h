#pragma once

#include "addons/wake/frigate.h"
#include "apps/console.h"
#include "run/live_hub/live_options.h"

namespace eyelid::cli {

// Runs a hub and its dashboard until a signal stops them. With `own_cameras`, the cameras run in
// this process too.
void Serve(const run::ScanOptions& shared, const run::LiveOptions& live, bool own_cameras,
           Console& console);

// Runs `wake frigate` until it is asked to stop. Throws on bad options, saying what to fix.
void SwitchFrigate(const addons::FrigateOptions& options, const transport::MqttOptions& mqtt,
                   const std::filesystem::path& data_dir);

}  // namespace eyelid::cli
