#pragma once

#include <optional>
#include <vector>

#include "core/detection.h"
#include "events/subject.h"

namespace eyelid {

struct Event {
  Span span;
  std::vector<int> labels;  // The most seen first.
  std::vector<Subject> subjects;
  float score = 0;                    // The teacher's highest.
  Time best_time{};                   // The frame that shows it best,
  std::vector<Detection> best_boxes;  // and what is in that frame.
  std::vector<Box> places;            // Everywhere that its subjects were seen.
  std::vector<int> vanished;          // The labels of scenery that left.
  uint32_t zones = 0;                 // As in Finding: all that its subjects stood in.
  // In pictures: which of its camera's fixtures it shows, if it shows nothing else.
  std::optional<int> fixture;
  bool possible = false;  // The teacher was unsure.
  bool still = false;     // Its subject never moved.
  bool repeats = false;   // In pictures: it shows nothing but fixtures.
  bool open = false;      // The log ends before it does.
};

// Something that stood in one place and made no event there.
struct Scenery {
  Detection detection;
  Span span;
};

}  // namespace eyelid
