#pragma once

#include <vector>

#include "addons/radio/reading.h"

namespace eyelid::lab {

inline constexpr int kFramesPerSlot = 10;

// An unbroken stretch of radio, with what one camera would have detected had it been awake.
struct Walk {
  struct Slot {
    std::vector<addons::Reading> readings;
    int detections = 0;     // Of its frames.
    double distance_m = 0;  // At its end. Only a simulation knows it.
  };
  std::vector<Slot> slots;
};

// One camera's walks. A policy learns from some, awake throughout, and is scored on the rest.
struct WakeTrial {
  Time slot{};
  Time latency{};  // For which a woken camera is powered but blind.
  size_t tags = 1;
  size_t own_receiver = 0;  // The one beside the camera.
  bool recorded = false;
  uint64_t seed = 0;
  std::vector<Walk> training;
  std::vector<Walk> test;
  size_t unscored_slots = 0;  // At the start of each test.
};

}  // namespace eyelid::lab
