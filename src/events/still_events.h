#pragma once

#include <optional>
#include <span>

#include "events/event.h"
#include "events/observation.h"

namespace eyelid {

// The event in one picture, which counts by itself; nothing if the picture is empty.
std::optional<Event> FindStillEvent(const Observation& picture);

// A part of the view that the teacher keeps taking for a subject, such as a stump for a bear.
struct Fixture {
  int label = 0;
  Box box;
};

struct PictureEvent {
  Event* event;
  const Observation* picture;
};

// Flags those of one camera's events whose every box repeats in many pictures, and links those
// that show only a fixture to it. A bus at its stop repeats too, but it is not in the background.
std::vector<Fixture> FlagRepeats(std::span<const PictureEvent> pictures);

}  // namespace eyelid
