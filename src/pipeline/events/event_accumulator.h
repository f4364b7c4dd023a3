#pragma once

#include <optional>
#include <span>

#include "pipeline/events/event.h"
#include "pipeline/events/subject_accumulator.h"

namespace eyelid::pipeline {

// Gathers an event from the frames in which its subjects were seen.
class EventAccumulator {
 public:
  EventAccumulator() = default;
  // `earlier` is the part of the event from before a break in the log, if it has one.
  explicit EventAccumulator(std::optional<Event> earlier) : earlier_(std::move(earlier)) {}

  void Add(Time time, std::span<const vision::Sighting> sightings);
  [[nodiscard]] bool empty() const { return !earlier_ && subjects_.empty(); }
  [[nodiscard]] Event Build(const Names& names) const;

 private:
  std::optional<Event> earlier_;
  Event event_;
  float best_quality_ = -1;
  std::vector<vision::Sighting> best_sightings_;
  SubjectAccumulator subjects_;
};

}  // namespace eyelid::pipeline
