#pragma once

#include <memory>
#include <optional>

#include "lab/wake/walk.h"

namespace eyelid::lab {

// A policy for waking a camera. It learns from a trial's training walks when it is constructed.
class WakePolicy {
 public:
  virtual ~WakePolicy() = default;

  // Called before each test walk, which the camera starts asleep.
  virtual void Begin() {}
  // Called as a slot ends, and returns whether to be awake in the next. A policy may use only the
  // slot's readings. `seen` is the share of frames with a detection, if the camera could see.
  virtual bool Decide(const Walk::Slot& slot, Time end, std::optional<double> seen) = 0;

  // Returns the learned probability of a detection at this signal strength from the camera's own
  // receiver, if the policy has such a model.
  [[nodiscard]] virtual std::optional<double> Chance(double /*rssi_dbm*/) const { return {}; }
  // Returns whether the policy uses the radio, and so pays for a receiver's energy.
  [[nodiscard]] virtual bool listens() const { return true; }
  [[nodiscard]] virtual bool always_on() const { return false; }
};

// Returns the mean of the slot's readings at the camera's own receiver, if there are any.
std::optional<double> OwnRssi(const Walk::Slot& slot, size_t own_receiver);

inline double ShareSeen(const Walk::Slot& slot) {
  return static_cast<double>(slot.detections) / kFramesPerSlot;
}

}  // namespace eyelid::lab
