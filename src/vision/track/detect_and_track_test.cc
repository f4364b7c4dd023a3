#include "vision/track/detect_and_track.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cmath>

#include "base/random.h"
#include "vision/track/patch_tracker.h"

namespace eyelid::vision {
namespace {

Box Walker(int frame) { return {0.1F + 0.04F * static_cast<float>(frame), 0.3F, 0.1F, 0.4F}; }

// Paints a texture of random blocks, which moves with the box.
void PaintBlocks(const Box& box, uint64_t texture_seed, int blocks, Plane& picture) {
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) {
      const Box at = IntoWindow({static_cast<float>(x) / static_cast<float>(picture.width),
                                 static_cast<float>(y) / static_cast<float>(picture.height)},
                                box);
      if (at.x < 0 || at.x >= 1 || at.y < 0 || at.y >= 1) continue;
      const auto block = [&](float share) {
        return static_cast<int>(share * static_cast<float>(blocks));
      };
      picture.Row(y)[x] = Random(texture_seed, block(at.y) * blocks + block(at.x)).Integer(0, 255);
    }
  }
}

class DetectAndTrackTest : public testing::Test {
 protected:
  void Show(int frame, const Box& box, uint64_t texture_seed = 1) {
    tracking_.Advance(frame * 200ms, [&](Plane& picture) {
      picture.Resize(160, 96);
      PaintBlocks(kWholePicture, 0, 12, picture);
      PaintBlocks(box, texture_seed, 5, picture);
    });
  }
  void Detect(int frame, const Box& box) {
    tracking_.OnDetections(frame * 200ms, tracking_.Associate({&box, 1}));
  }
  [[nodiscard]] const DetectAndTrack::Target& target() const { return tracking_.targets().at(0); }

  DetectAndTrack tracking_{MakePatchTracker, 8};
};

TEST_F(DetectAndTrackTest, TracksAWalkerUntilTheDeadline) {
  Show(0, Walker(0));
  EXPECT_TRUE(tracking_.DetectionDue(2s));
  Detect(0, Walker(0));
  for (int frame = 1; frame <= 10; ++frame) {
    Show(frame, Walker(frame));
    EXPECT_GT(Iou(target().result.box, Walker(frame)), 0.7) << frame;
    EXPECT_EQ(tracking_.DetectionDue(2s), frame == 10) << frame;
  }
  EXPECT_TRUE(target().moved);
  EXPECT_EQ(target().trajectory.size(), 11);
  Detect(10, Walker(10));
  EXPECT_EQ(tracking_.targets().size(), 1);
}

TEST_F(DetectAndTrackTest, CarriesALateDetectionForwardToThePresentFrame) {
  for (int frame = 0; frame < 10; ++frame) Show(frame, Walker(frame));
  Detect(1, Walker(1));
  EXPECT_TRUE(tracking_.targets().empty());  // That frame is no longer buffered.
  Detect(3, Walker(3));
  EXPECT_GT(Iou(target().result.box, Walker(9)), 0.7);
}

TEST_F(DetectAndTrackTest, AsksForOneDetectionWhenATargetIsReplaced) {
  Show(0, Walker(5));
  Detect(0, Walker(5));
  for (int frame = 1; frame < 50; ++frame) Show(frame, Walker(5));
  EXPECT_FALSE(target().moved || tracking_.DetectionDue(60s));
  Show(50, Walker(5), 2);
  EXPECT_TRUE(tracking_.DetectionDue(60s));
  tracking_.OnDetections(10s, {});
  Show(51, Walker(5), 2);
  EXPECT_FALSE(tracking_.DetectionDue(60s));
}

RC_GTEST_PROP(Trajectory, KeepsItsEndsAndItsOneCornerHoweverLongItGrows, ()) {
  const int length = *rc::gen::inRange(3, 400);
  const int corner = *rc::gen::inRange(1, length - 1);
  const auto at = [&](int step) {
    return Waypoint{step * 1s,
                    {static_cast<float>(std::abs(step - corner)) / 512, 0, 0.25F, 0.25F}};
  };
  Trajectory trajectory;
  for (int step = 0; step < length; ++step) AppendWaypoint(trajectory, at(step));
  RC_ASSERT(trajectory.size() <= kMaxWaypoints && trajectory.front() == at(0) &&
            trajectory.back() == at(length - 1));
  RC_ASSERT(std::ranges::count(trajectory, at(corner)) == 1);
}

}  // namespace
}  // namespace eyelid::vision
