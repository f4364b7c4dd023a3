#pragma once

#include "base/time.h"

namespace eyelid::addons {

// The published model of a battery camera's energy.
struct EnergyModel {
  double awake_w = 0.2;  // The power while awake, half for capture and half for detection.
  double asleep_w = 0.001;
  double receiver_w = 0.02;
  double switch_j = 0.00015;  // The energy of one switch on or off: 50 mW for 3 ms.

  // Returns the camera's energy in joules, not counting the receiver.
  [[nodiscard]] double CameraJ(Time awake, Time asleep, int64_t switches) const {
    return awake_w * Seconds(awake) + asleep_w * Seconds(asleep) +
           switch_j * static_cast<double>(switches);
  }
  // Returns the share saved against an always-on camera with no receiver. It may be negative.
  [[nodiscard]] double ShareSaved(Time awake, Time asleep, int64_t switches) const {
    const Time all = awake + asleep;
    if (all <= Time{}) return 0;
    return 1 - (CameraJ(awake, asleep, switches) + receiver_w * Seconds(all)) / CameraJ(all, {}, 0);
  }
};

}  // namespace eyelid::addons
