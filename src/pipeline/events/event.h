#pragma once

#include <optional>
#include <vector>

#include "pipeline/events/subject.h"
#include "vision/types/detection.h"

namespace eyelid::pipeline {

struct Event {
  TimeSpan span;
  std::vector<int> labels;  // Its subjects' labels, the most seen first.
  std::vector<Subject> subjects;
  float score = 0;                            // The teacher's highest score.
  Time best_time{};                           // The time of the frame that shows it best.
  std::vector<vision::Detection> best_boxes;  // The detections in that frame.
  std::vector<Box> boxes;                     // Everywhere that its subjects were seen.
  std::vector<int> departed_labels;           // The labels of scenery that left.
  uint32_t zones = 0;  // All the zones that its subjects stood in, with bits as in Finding::zones.
  // In pictures, the index of the camera's fixture that the event shows, if it shows nothing else.
  std::optional<int> fixture;
  bool possible = false;    // The teacher was unsure.
  bool stationary = false;  // Its subject never moved.
  bool repeats = false;     // In pictures, true if it shows nothing but fixtures.
  bool open = false;        // The log ends before the event does.
};

// An object that stayed in one place and made no event there.
struct Scenery {
  vision::Detection detection;
  TimeSpan span;
};

}  // namespace eyelid::pipeline
