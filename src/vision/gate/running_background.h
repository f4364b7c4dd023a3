#pragma once

#include <cstdint>
#include <vector>

#include "vision/types/thumbnail.h"

namespace eyelid::vision {

// What the view looks like with no visitor in it, at the size of a thumbnail.
class RunningBackground {
 public:
  RunningBackground();

  // Steps toward the frame, except in the `held` cells: a subject who waits must not fade into the
  // background.
  void Update(const Image& thumbnail, const CellMask& held);
  // Copies these cells from the frame.
  void Replace(const Image& thumbnail, const CellMask& cells);

  [[nodiscard]] const Image& picture() const { return picture_; }

 private:
  // The levels are in fixed point, since a step can be less than one level.
  std::vector<int16_t> levels_;
  Image picture_;
};

}  // namespace eyelid::vision
