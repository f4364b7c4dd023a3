#pragma once

// Heavy: include this from .cc files only.

#include "run/live_hub/record_json.h"
#include "run/live_hub/reports.h"

namespace eyelid::run {

Json CamerasJson(const HubReport& hub);
// `events` are the newest first.
Json EventListJson(std::vector<LiveEvent> events, bool more,
                   const std::vector<CameraReport>& cameras);
Json PreviewJson(const Preview& preview);

}  // namespace eyelid::run
