#pragma once

#include <set>
#include <span>

#include "pipeline/events/checkpoint.h"
#include "pipeline/events/event.h"
#include "pipeline/events/observation.h"

namespace eyelid::pipeline {

struct VideoEvents {
  std::vector<Event> events;  // The events, including the possible ones, in order of their starts.
  std::vector<Scenery> scenery;
  // The tracks that are due no stationary event, because they have had one, or a visit.
  std::set<int> reported_tracks;
};

// Finds the events in the log of one unbroken stretch of video. docs/scanning.md gives the rules.
VideoEvents FindVideoEvents(std::span<const Observation> log, const Names& names,
                            const Checkpoint& start = {});

// Adds an object to a list of scenery. If the list has it already, its time span is extended.
void AddSceneryOnce(const Scenery& object, std::vector<Scenery>& list);

}  // namespace eyelid::pipeline
