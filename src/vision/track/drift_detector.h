#pragma once

#include <array>
#include <cstddef>

#include "base/box.h"

namespace eyelid::vision {

// How far a box reaches beyond another: at the top, bottom, left and right. A gap below zero cuts
// into it.
using Margins = std::array<double, 4>;
Margins MarginsBetween(const Box& outer, const Box& inner);

// Warns that a target is about to cross the edge of a box, from the trend and scatter of each gap.
// Unlike a test for a slope, it can be asked on every frame: a drift that does no harm never
// sounds it.
class DriftDetector {
 public:
  // Takes one frame's gaps, and returns whether an edge may be crossed within five more.
  bool Update(const Margins& gaps);

 private:
  static constexpr size_t kWindow = 30;

  [[nodiscard]] double PredictedMinimum(size_t side) const;

  std::array<Margins, kWindow> recent_{};  // A ring.
  size_t frames_ = 0;
};

}  // namespace eyelid::vision
