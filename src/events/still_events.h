#pragma once

#include <optional>
#include <span>

#include "events/event.h"
#include "events/observation.h"

namespace eyelid {

// The event in one picture, which counts by itself; nothing if the picture is empty.
std::optional<Event> FindStillEvent(const Observation& picture);

// Flags those of one camera's pictures whose every box repeats in many of them, as a stump that
// the teacher takes for a bear does.
void FlagRepeats(std::span<Event* const> events);

}  // namespace eyelid
