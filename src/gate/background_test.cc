#include "gate/background.h"

#include <gtest/gtest.h>

#include "gate/input.h"

namespace eyelid {
namespace {

Image Grey(uint8_t level) { return {kThumbnailWidth, kThumbnailHeight, level}; }

TEST(Background, FollowsSlowlyExceptWhereItIsHeld) {
  Background background;
  background.Replace(Grey(100), ~Cells());
  Cells held;
  held.set(0);
  for (int frame = 0; frame < 10; ++frame) background.Update(Grey(255), held);
  EXPECT_EQ(*background.picture().At(0, 0), 100);
  EXPECT_EQ(*background.picture().At(kCellPx, 0), 112);
  for (int frame = 0; frame < 300; ++frame) background.Update(Grey(255), held);
  EXPECT_EQ(*background.picture().At(kCellPx, 0), 255);
}

TEST(EncodeInput, CancelsExposureEvenBehindALargeSubject) {
  Image frame = Grey(150);
  std::fill(frame.At(0, 0), frame.At(0, kThumbnailHeight / 3), 20);
  Activations input = BlankInput();
  EncodeInput(frame, Grey(100), input);
  constexpr int kDifference = Image::kChannels;
  EXPECT_NEAR(input.At(5, kThumbnailHeight - 1)[kDifference], kInputZero, 2);
  EXPECT_EQ(input.At(5, 0)[kDifference], 1);
}

}  // namespace
}  // namespace eyelid
