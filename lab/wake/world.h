#pragma once

#include "base/random.h"
#include "lab/wake/walk.h"

namespace eyelid::lab {

// The published simulation: a tag wanders to and from a camera that has the receiver beside it.
// The defaults are the published settings.
struct World {
  static constexpr Time kSlot = 100ms;
  static constexpr double kNoiseDb = 3;
  static constexpr double kStepSdM = 0.2;  // The deviation of the tag's movement in one slot.

  bool sweep = false;  // Whether training is three round trips in place of a random walk.
  Time latency{};
  double loss = 0;  // The share of packets that are lost.
  Time report_interval = kSlot;
  size_t receivers = 1;
  double shift_db = 0;      // The change in signal strength after training.
  double blind_zone_m = 0;  // The detector fails on a subject closer than this.
  Time test_length = 50s;
  Time unscored{};

  // Returns the probability of a detection in one frame.
  [[nodiscard]] double ChanceAt(double distance_m) const;
  // Returns the signal strength at a distance, without noise.
  static double RssiAt(double distance_m);
  // Returns the distance after a random step, which is reflected at the walls.
  static double Wander(double distance_m, double sd_m, Random& random);

  [[nodiscard]] WakeTrial Draw(uint64_t seed) const;
};

// Draws a sample from the standard normal distribution.
double Gaussian(Random& random);

}  // namespace eyelid::lab
