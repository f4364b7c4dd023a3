#pragma once

#include "radio/typical.h"

namespace eyelid {

// The level of a tag that is out of range. All that is heard is above it.
inline constexpr float kUnheardDbm = -100;
// OpenMQTTGateway's slowest usual scan, twice over. Longer gaps count as this.
inline constexpr Time kSlowestInterval = 130s;

// One tag as one receiver hears it.
class Signal {
 public:
  void Add(Time time, float rssi_dbm);

  // The mean of the latest readings, or kUnheardDbm after a silence that is long for this receiver.
  [[nodiscard]] float Level(Time now) const;
  // Between readings. Nothing until a few have come.
  [[nodiscard]] std::optional<Time> interval() const;

 private:
  std::optional<Time> last_;
  Typical gaps_;
  double sum_dbm_ = 0;
  double weight_ = 0;
};

}  // namespace eyelid
