#pragma once

#include <optional>

#include "pipeline/events/event.h"
#include "pipeline/events/stationary_map.h"

namespace eyelid::pipeline {

// All that events need to know of the log before some moment. A scan stores one where a recording's
// segments can be analysed apart, and resumes from it. A hub stores one with each response, so that
// it continues after a restart.
struct Checkpoint {
  StationaryMap stationary;  // These objects have had their events, if they were due any.
  int next_track = 0;        // No track so far has had this number, or a higher one.
  std::optional<Event> unfinished;
};

}  // namespace eyelid::pipeline
