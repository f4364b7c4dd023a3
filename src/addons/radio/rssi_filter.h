#pragma once

#include "addons/radio/running_median.h"

namespace eyelid::addons {

// The level given to a tag that is out of range. Every level that is heard is above it.
inline constexpr float kUnheardDbm = -100;
// This is twice OpenMQTTGateway's slowest usual scan interval. Longer gaps are capped at it.
inline constexpr Time kSlowestInterval = 130s;

// A tag counts as unheard only after this long. ESPresense reports quickly while a tag moves and
// otherwise every 5 s, and one of those reports may be lost.
inline constexpr Time kMinSilence = 11s;

// Smooths one tag's RSSI at one receiver.
class RssiFilter {
 public:
  // `pause` is how long the receiver pauses between scans.
  void Add(Time time, float rssi_dbm, Time pause = {});

  // Returns the mean of the latest readings, or kUnheardDbm after a silence that is long for this
  // receiver.
  [[nodiscard]] float Level(Time now) const;
  // Returns the median time between readings, or nothing until a few have arrived.
  [[nodiscard]] std::optional<Time> interval() const;

 private:
  std::optional<Time> last_;
  RunningMedian gaps_;
  Time pause_{};
  double sum_dbm_ = 0;
  double weight_ = 0;
};

}  // namespace eyelid::addons
