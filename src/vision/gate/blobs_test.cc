#include "vision/gate/blobs.h"

#include <gtest/gtest.h>

#include "base/random.h"

namespace eyelid::vision {
namespace {

constexpr uint8_t kWall = 100;

View WallView(uint8_t temporal_noise = 0) {
  View view{.thumbnail = {kThumbnailWidth, kThumbnailHeight, kWall},
            .background = {kThumbnailWidth, kThumbnailHeight, kWall}};
  std::ranges::fill(view.temporal_noise, temporal_noise);
  return view;
}

View Painted(View view, const GridRect& rect, int contrast) {
  for (int y = rect.top; y < rect.bottom; ++y)
    std::fill(view.thumbnail.At(rect.left, y), view.thumbnail.At(rect.right, y), kWall + contrast);
  return view;
}

std::vector<Blob> BlobsOf(const View& view) {
  Activations input = BlankInput();
  EncodeInput(view, input);
  std::vector<Blob> blobs;
  FindBlobs(view, input, kSubjectAreaPx, blobs);
  return blobs;
}

TEST(Blobs, AClearSubjectIsOneBlobWhereverItIs) {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const int width = random.Integer(3, 30);
    const int height = random.Integer(8, 40);
    const int left = random.Integer(0, kThumbnailWidth - width);
    const int top = random.Integer(0, kThumbnailHeight - height);
    const std::vector<Blob> blobs = BlobsOf(Painted(
        WallView(), {left, top, left + width, top + height}, random.Chance(0.5) ? 20 : -20));
    ASSERT_EQ(blobs.size(), 1) << trial;
    EXPECT_NEAR(blobs[0].x_px, left + (width - 1) / 2.0, 1);
    EXPECT_NEAR(blobs[0].y_px, top + (height - 1) / 2.0, 1);
  }
}

TEST(Blobs, StayApartAtOppositeEdges) {
  const View left = Painted(WallView(), {0, 40, 4, 60}, 50);
  EXPECT_EQ(BlobsOf(Painted(left, {kThumbnailWidth - 4, 40, kThumbnailWidth, 60}, 50)).size(), 2);
}

TEST(Blobs, NeedMoreContrastInNoiseAndIgnoreTinyChangesAndExposure) {
  const GridRect walker{50, 40, 56, 56};
  EXPECT_EQ(BlobsOf(Painted(WallView(3), walker, 60)).size(), 0);
  EXPECT_EQ(BlobsOf(Painted(WallView(3), walker, 90)).size(), 1);
  EXPECT_EQ(BlobsOf(Painted(WallView(), {50, 40, 52, 42}, 90)).size(), 0);
  EXPECT_EQ(BlobsOf(Painted(WallView(), {0, 0, kThumbnailWidth, kThumbnailHeight}, 50)).size(), 0);
}

}  // namespace
}  // namespace eyelid::vision
