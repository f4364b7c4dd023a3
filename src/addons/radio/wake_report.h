#pragma once

#include <string>
#include <vector>

#include "addons/radio/energy.h"
#include "addons/radio/reading.h"
#include "addons/radio/rssi_filter.h"

namespace eyelid::addons {

// The status of a camera that may sleep. The counts are since the camera started.
struct WakeReport {
  struct Receiver {
    std::string name;
    Time interval{};  // The time between its reports, or zero if that is not known.
    bool silent = false;
    bool slow = false;
  };
  struct Tag {
    // The presence model is sampled at this many levels, kStepDb apart, from kUnheardDbm up.
    static constexpr size_t kPoints = 33;
    static constexpr float kStepDb = 2.5F;

    std::string name;
    bool learned = false;
    int64_t visits = 0;  // This count and `predicted` are copied from TagState.
    int64_t predicted = 0;
    std::string receiver;  // The most informative receiver, to which the fields below refer.
    float level_dbm = kUnheardDbm;
    // The model's probability at each sampled level. It is empty until there is a model.
    std::vector<float> chances;
    float wake_chance = 0;
  };

  bool ready = false;  // True if the camera is allowed to sleep.
  std::string reason;
  std::string error;
  TimeSpan last_sleep;  // The latest sleep period, including the time taken to start again.
  Time awake{};
  Time asleep{};
  Time latency{};
  int64_t wakes = 0;
  int64_t exploratory_wakes = 0;  // The number of wakes that no tag or trigger asked for.
  int64_t exploratory_finds = 0;  // The number of exploratory wakes that found a subject.
  ReadingCounts readings;
  std::vector<Receiver> receivers;
  std::vector<Tag> tags;

  [[nodiscard]] double EnergySaved() const {
    return EnergyModel().ShareSaved(awake, asleep, 2 * wakes);
  }
};

}  // namespace eyelid::addons
