#pragma once

#include <optional>
#include <vector>

#include "pipeline/events/subject.h"
#include "vision/types/detection.h"

namespace eyelid::pipeline {

struct Event {
  TimeSpan span;
  std::vector<int> labels;  // The most seen first.
  std::vector<Subject> subjects;
  float score = 0;                            // The teacher's highest.
  Time best_time{};                           // The frame that shows it best,
  std::vector<vision::Detection> best_boxes;  // and what is in that frame.
  std::vector<Box> boxes;                     // Everywhere that its subjects were seen.
  std::vector<int> departed_labels;           // The labels of scenery that left.
  uint32_t zones = 0;                         // As in Finding: all that its subjects stood in.
  // In pictures: which of its camera's fixtures it shows, if it shows nothing else.
  std::optional<int> fixture;
  bool possible = false;    // The teacher was unsure.
  bool stationary = false;  // Its subject never moved.
  bool repeats = false;     // In pictures: it shows nothing but fixtures.
  bool open = false;        // The log ends before it does.
};

// Something that stood in one place and made no event there.
struct Scenery {
  vision::Detection detection;
  TimeSpan span;
};

}  // namespace eyelid::pipeline
