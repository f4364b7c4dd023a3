#pragma once

// Heavy: include this from .cc files only.

#include "live/record_json.h"
#include "live/reports.h"

namespace eyelid {

Json CamerasJson(const HubReport& hub);
// `events` are the newest first.
Json EventListJson(std::vector<LiveEvent> events, bool more,
                   const std::vector<CameraReport>& cameras);
Json GlimpseJson(const Glimpse& glimpse);

}  // namespace eyelid
