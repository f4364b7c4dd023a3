#pragma once

#include <map>
#include <span>

#include "events/event.h"

namespace eyelid {

// Gathers an event from the frames in which its subjects were seen.
class EventBuilder {
 public:
  // Boxes that share a `track` are one subject, which gets the label that it was given most.
  struct Subject {
    Finding detection;
    int track = 0;
  };

  void Add(Time time, std::span<const Subject> subjects);
  [[nodiscard]] bool empty() const { return votes_.empty(); }
  [[nodiscard]] Event Build() const;

 private:
  Event event_;
  float best_merit_ = -1;
  std::map<int, std::map<int, float>> votes_;  // By track, then by label.
};

}  // namespace eyelid
