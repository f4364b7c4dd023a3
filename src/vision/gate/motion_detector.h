#pragma once

#include <memory>

#include "vision/types/thumbnail.h"

namespace eyelid::vision {

// Motion detection by the method and default settings of Frigate: what `--gate motion` runs.
class MotionDetector {
 public:
  // Callers scale pictures to this height, keeping their aspect ratio.
  static constexpr int kRows = 100;

  MotionDetector();
  ~MotionDetector();

  // Returns the cells with motion in them. The first picture, and any picture of a new size,
  // becomes the background.
  CellMask Detect(const Image& picture);
  // Makes the next picture the background.
  void Reset();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace eyelid::vision
