#pragma once

#include <string>
#include <vector>

#include "addons/radio/energy.h"
#include "addons/radio/reading.h"
#include "addons/radio/rssi_filter.h"

namespace eyelid::addons {

// How things stand with a camera that may sleep. The counts are since it started.
struct WakeReport {
  struct Receiver {
    std::string name;
    Time interval{};  // Zero if it is not known.
    bool silent = false;
    bool slow = false;
  };
  struct Tag {
    // A curve has this many points, from kUnheardDbm up.
    static constexpr size_t kPoints = 33;
    static constexpr float kStepDb = 2.5F;

    std::string name;
    bool learned = false;
    int64_t visits = 0;  // As in TagLesson.
    int64_t predicted = 0;
    std::string receiver;  // The one that tells most. The rest of these are for it.
    float level_dbm = kUnheardDbm;
    std::vector<float> chances;  // Empty until there is a curve.
    float wake_chance = 0;
  };

  bool ready = false;  // Otherwise it stays awake.
  std::string reason;
  std::string error;
  TimeSpan last_sleep;  // The latest, with the time that it took to start again.
  Time awake{};
  Time asleep{};
  Time latency{};
  int64_t wakes = 0;
  int64_t exploratory_wakes = 0;  // Wakes for which nothing had called,
  int64_t exploratory_finds = 0;  // and those of them that found a subject.
  ReadingCounts readings;
  std::vector<Receiver> receivers;
  std::vector<Tag> tags;

  [[nodiscard]] double EnergySaved() const {
    return EnergyModel().ShareSaved(awake, asleep, 2 * wakes);
  }
};

}  // namespace eyelid::addons
