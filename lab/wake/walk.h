#pragma once

#include <vector>

#include "addons/radio/reading.h"

namespace eyelid::lab {

inline constexpr int kFramesPerSlot = 10;

// A continuous span of radio readings, with what one camera would have detected had it been awake.
struct Walk {
  struct Slot {
    std::vector<addons::Reading> readings;
    int detections = 0;     // The number of its frames with a detection.
    double distance_m = 0;  // The tag's distance at the slot's end, in a simulation only.
  };
  std::vector<Slot> slots;
};

// One camera's walks. A policy learns from some, awake throughout, and is scored on the rest.
struct WakeTrial {
  Time slot{};
  Time latency{};  // The time for which a woken camera is powered but blind.
  size_t tags = 1;
  size_t own_receiver = 0;  // The receiver beside the camera.
  bool recorded = false;
  uint64_t seed = 0;
  std::vector<Walk> training;
  std::vector<Walk> test;
  size_t unscored_slots = 0;  // The slots left unscored at the start of each test walk.
};

}  // namespace eyelid::lab
