#pragma once

#include <cstdint>
#include <vector>

#include "core/thumbnail.h"

namespace eyelid {

// What the view looks like with no visitor in it, at the size of a thumbnail.
class Background {
 public:
  Background();

  // Steps toward the frame, except in the `held` cells: a subject who waits must not fade in.
  void Update(const Image& thumbnail, const Cells& held);
  // Takes the frame as it is in these cells.
  void Replace(const Image& thumbnail, const Cells& cells);

  [[nodiscard]] const Image& picture() const { return picture_; }

 private:
  std::vector<int16_t> levels_;  // In fractions of a level, since steps are smaller than one.
  Image picture_;
};

}  // namespace eyelid
