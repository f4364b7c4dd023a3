#include "vision/gate/running_background.h"

#include <gtest/gtest.h>

#include "vision/gate/input.h"
#include "vision/gate/temporal_noise.h"

namespace eyelid::vision {
namespace {

Image Grey(uint8_t level) { return {kThumbnailWidth, kThumbnailHeight, level}; }

TEST(RunningBackground, FollowsSlowlyExceptWhereItIsHeld) {
  RunningBackground background;
  background.Replace(Grey(100), ~CellMask());
  CellMask held;
  held.set(0);
  for (int frame = 0; frame < 10; ++frame) background.Update(Grey(255), held);
  EXPECT_EQ(*background.picture().At(0, 0), 100);
  EXPECT_EQ(*background.picture().At(kCellPx, 0), 112);
  for (int frame = 0; frame < 300; ++frame) background.Update(Grey(255), held);
  EXPECT_EQ(*background.picture().At(kCellPx, 0), 255);
}

TEST(TemporalNoise, RisesOnlyWhereFramesKeepChangingAndOnlyAfterADelay) {
  Image flicker = Grey(100);
  std::fill_n(flicker.At(50, 50), Image::kChannels, 120);
  TemporalNoise temporal_noise;
  const auto level_after = [&](int frames, const Image& frame, int x) {
    for (int i = 0; i < frames; ++i) temporal_noise.Update(frame, Grey(100), {});
    return temporal_noise.levels()[50 * kThumbnailWidth + x];
  };
  EXPECT_EQ(level_after(100, Grey(100), 50), 0);
  EXPECT_EQ(level_after(10, flicker, 50), 0);
  EXPECT_NEAR(level_after(200, flicker, 51), 19, 1);
  EXPECT_EQ(level_after(0, flicker, 60), 0);
}

TEST(EncodeInput, CancelsExposureEvenBehindALargeSubject) {
  Image frame = Grey(150);
  std::fill(frame.At(0, 0), frame.At(0, kThumbnailHeight / 3), 20);
  Activations input = BlankInput();
  EncodeInput({.thumbnail = frame, .background = Grey(100)}, input);
  constexpr int kDifference = Image::kChannels;
  EXPECT_NEAR(input.At(5, kThumbnailHeight - 1)[kDifference], kInputZero, 2);
  EXPECT_EQ(input.At(5, 0)[kDifference], 1);
}

}  // namespace
}  // namespace eyelid::vision
