#include "vision/gate/motion_detector.h"

#include <gtest/gtest.h>

namespace eyelid::vision {
namespace {

// A ramp from left to right, with a white square on it.
Image Picture(int square_px) {
  Image image(200, MotionDetector::kRows);
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const bool in_square = x >= 20 && x < 20 + square_px && y >= 40 && y < 40 + square_px;
      std::fill_n(image.At(x, y), Image::kChannels, in_square ? 255 : x);
    }
  }
  return image;
}

TEST(MotionDetector, FiresWhereSomethingAppearsUntilItFadesIn) {
  MotionDetector detector;
  EXPECT_TRUE(detector.Detect(Picture(0)).none());
  const CellMask square = CellsUnder({.x = 0.1F, .y = 0.4F, .width = 0.05F, .height = 0.1F});
  const CellMask fired = detector.Detect(Picture(10));
  EXPECT_EQ(fired & square, square);
  EXPECT_TRUE((fired & ~Dilate(square)).none());
  for (int frame = 0; frame < 400; ++frame) detector.Detect(Picture(10));
  EXPECT_TRUE(detector.Detect(Picture(10)).none());
}

}  // namespace
}  // namespace eyelid::vision
