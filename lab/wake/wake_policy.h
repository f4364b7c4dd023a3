#pragma once

#include <memory>
#include <optional>

#include "lab/wake/walk.h"

namespace eyelid::lab {

// A way to wake a camera. It learns from a trial's training walks as it is made.
class WakePolicy {
 public:
  virtual ~WakePolicy() = default;

  // Before each test walk, which it starts asleep.
  virtual void Begin() {}
  // As a slot ends, whether to be awake in the next. Of the slot it may use the readings alone.
  // `seen` is the share of frames with a detection, if the camera could see.
  virtual bool Decide(const Walk::Slot& slot, Time end, std::optional<double> seen) = 0;

  // The chance of a detection that it has learned for its own receiver's signal, if it has one.
  [[nodiscard]] virtual std::optional<double> Chance(double /*rssi_dbm*/) const { return {}; }
  [[nodiscard]] virtual bool listens() const { return true; }  // And so pays for a receiver.
  [[nodiscard]] virtual bool always_on() const { return false; }
};

// The mean of the slot's readings at the trial's own receiver, if it has any.
std::optional<double> OwnRssi(const Walk::Slot& slot, size_t own_receiver);

inline double ShareSeen(const Walk::Slot& slot) {
  return static_cast<double>(slot.detections) / kFramesPerSlot;
}

}  // namespace eyelid::lab
