#pragma once

// This header is heavy: include it from .cc files only.

#include "output/report/results_json.h"
#include "run/live_hub/reports.h"

namespace eyelid::run {

Json CamerasJson(const HubReport& hub);
// `events` must be ordered newest first.
Json EventListJson(std::vector<pipeline::Event> events, bool more,
                   const std::vector<CameraReport>& cameras);
Json PreviewJson(const Preview& preview);

}  // namespace eyelid::run
