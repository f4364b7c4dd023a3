#pragma once

#include <cstdint>
#include <vector>

#include "vision/types/thumbnail.h"

namespace eyelid::vision {

// What the view looks like with no visitor in it, at the size of a thumbnail.
class RunningBackground {
 public:
  RunningBackground();

  // Steps toward the frame, except in the `held` cells: a subject who waits must not fade in.
  void Update(const Image& thumbnail, const CellMask& held);
  // Takes the frame as it is in these cells.
  void Replace(const Image& thumbnail, const CellMask& cells);

  [[nodiscard]] const Image& picture() const { return picture_; }

 private:
  std::vector<int16_t> levels_;  // In fractions of a level, since steps are smaller than one.
  Image picture_;
};

}  // namespace eyelid::vision
