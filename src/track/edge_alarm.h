#pragma once

#include <array>
#include <cstddef>

#include "core/box.h"

namespace eyelid {

// How far a box reaches beyond another: at the top, bottom, left and right. A gap below zero cuts
// into it.
using Gaps = std::array<double, 4>;
Gaps GapsBetween(const Box& outer, const Box& inner);

// Warns that a target is about to cross the edge of a box, from the trend and scatter of each gap.
// Unlike a test for a slope, it can be asked on every frame: a drift that does no harm never
// sounds it.
class EdgeAlarm {
 public:
  // Takes one frame's gaps, and returns whether an edge may be crossed within five more.
  bool Sounds(const Gaps& gaps);

 private:
  static constexpr size_t kWindow = 30;

  [[nodiscard]] double LeastForeseen(size_t side) const;

  std::array<Gaps, kWindow> recent_{};  // A ring.
  size_t frames_ = 0;
};

}  // namespace eyelid
