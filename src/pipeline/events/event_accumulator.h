#pragma once

#include <span>

#include "pipeline/events/event.h"
#include "pipeline/events/subject_accumulator.h"

namespace eyelid::pipeline {

// Gathers an event from the frames in which its subjects were seen.
class EventAccumulator {
 public:
  void Add(Time time, std::span<const vision::Sighting> sightings);
  [[nodiscard]] bool empty() const { return subjects_.empty(); }
  [[nodiscard]] Event Build() const;

 private:
  Event event_;
  float best_quality_ = -1;
  SubjectAccumulator subjects_;
};

}  // namespace eyelid::pipeline
