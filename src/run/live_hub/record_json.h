#pragma once

// This header is heavy: include it from .cc files only.

#include "output/report/results_json.h"
#include "run/live_hub/records.h"

namespace eyelid::run {

// Returns the event as the API, the events topic and the webhook give it.
Json PublicJson(const LiveEvent& event);

Json ZonesJson(const std::vector<vision::Zone>& zones);
// Throws std::invalid_argument, saying what to fix.
std::vector<vision::Zone> ReadZones(const Json& list);

// These convert records to and from their stored form. The readers throw std::exception for damaged
// text.
std::string StoredText(const LiveEvent& event);
std::string StoredText(const CameraRecord& camera);
LiveEvent ReadEvent(const std::string& text);
CameraRecord ReadCamera(const std::string& text);

}  // namespace eyelid::run
