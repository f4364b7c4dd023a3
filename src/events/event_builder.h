#pragma once

#include <span>

#include "events/event.h"
#include "events/roster.h"

namespace eyelid {

// Gathers an event from the frames in which its subjects were seen.
class EventBuilder {
 public:
  void Add(Time time, std::span<const Sighting> sightings);
  [[nodiscard]] bool empty() const { return roster_.empty(); }
  [[nodiscard]] Event Build() const;

 private:
  Event event_;
  float best_merit_ = -1;
  Roster roster_;
};

}  // namespace eyelid
