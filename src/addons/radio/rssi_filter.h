#pragma once

#include "addons/radio/running_median.h"

namespace eyelid::addons {

// The level of a tag that is out of range. All that is heard is above it.
inline constexpr float kUnheardDbm = -100;
// OpenMQTTGateway's slowest usual scan, twice over. Longer gaps count as this.
inline constexpr Time kSlowestInterval = 130s;

// ESPresense reports quickly while a tag moves, and then every 5 s. One of those may be lost.
inline constexpr Time kMinSilence = 11s;

// One tag as one receiver hears it.
class RssiFilter {
 public:
  // `pause` is how long its receiver rests between scans.
  void Add(Time time, float rssi_dbm, Time pause = {});

  // The mean of the latest readings, or kUnheardDbm after a silence that is long for this receiver.
  [[nodiscard]] float Level(Time now) const;
  // Between readings. Nothing until a few have come.
  [[nodiscard]] std::optional<Time> interval() const;

 private:
  std::optional<Time> last_;
  RunningMedian gaps_;
  Time pause_{};
  double sum_dbm_ = 0;
  double weight_ = 0;
};

}  // namespace eyelid::addons
