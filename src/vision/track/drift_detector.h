#pragma once

#include <array>
#include <cstddef>

#include "base/box.h"

namespace eyelid::vision {

// How far an outer box extends beyond an inner one: at the top, bottom, left and right. A negative
// margin means that the inner box sticks out.
using Margins = std::array<double, 4>;
Margins MarginsBetween(const Box& outer, const Box& inner);

// Warns that a target is about to cross the edge of a box, from the trend and scatter of each
// margin. Unlike a significance test on the slope, it can run on every frame, because a harmless
// drift never triggers it.
class DriftDetector {
 public:
  // Takes one frame's margins, and returns whether an edge may be crossed within five more frames.
  bool Update(const Margins& margins);

 private:
  static constexpr size_t kWindow = 30;

  [[nodiscard]] double PredictedMinimum(size_t side) const;

  std::array<Margins, kWindow> recent_{};  // A ring buffer of the latest margins.
  size_t frames_ = 0;
};

}  // namespace eyelid::vision
