#pragma once

#include <span>

#include "pipeline/events/event.h"
#include "pipeline/events/observation.h"

namespace eyelid::pipeline {

struct VideoEvents {
  std::vector<Event> events;  // In order of their starts, the possible ones among them.
  std::vector<Scenery> scenery;
};

// Reads the log of one unbroken stretch of video. docs/scanning.md gives the rules. What was
// `resting` when the log began has had its event already.
VideoEvents FindVideoEvents(std::span<const Observation> log,
                            std::span<const vision::Sighting> resting = {});

// Adds a thing to a list of scenery, unless the list has it already.
void AddSceneryOnce(const Scenery& thing, std::vector<Scenery>& list);

}  // namespace eyelid::pipeline
