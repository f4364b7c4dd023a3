#pragma once

#include <memory>

#include "vision/types/thumbnail.h"

namespace eyelid::vision {

// Motion detection by the method and default settings of Frigate: what `--gate motion` runs.
class MotionDetector {
 public:
  // Pictures are given at this height, in their own shape.
  static constexpr int kRows = 100;

  MotionDetector();
  ~MotionDetector();

  // The cells with motion in them. The first picture, and any of a new size, is the background.
  CellMask Detect(const Image& picture);
  // Makes the next picture the background.
  void Reset();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace eyelid::vision
