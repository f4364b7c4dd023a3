#include "pipeline/camera/small_blob_tracker.h"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>

#include "base/random.h"

namespace eyelid::pipeline {
namespace {

// Returns the frames that are due for a request, when `small_blobs_in` gives each frame's small
// blobs.
std::vector<int> SmallBlobRequests(
    int frames, const std::function<std::vector<vision::Blob>(float)>& small_blobs_in) {
  SmallBlobTracker tracker;
  std::vector<int> requests;
  for (int frame = 0; frame < frames; ++frame) {
    if (!tracker.Update(small_blobs_in(static_cast<float>(frame)))) continue;
    requests.push_back(frame);
    tracker.OnRequest();
  }
  return requests;
}

TEST(SmallBlobTracker, ATravellingBlobGetsRequestsAtDoublingIntervals) {
  const auto walker = [](float frame) {
    return std::vector{vision::Blob{.x_px = 4 * frame, .y_px = 50}};
  };
  EXPECT_THAT(SmallBlobRequests(40, walker), testing::ElementsAre(4, 9, 19, 39));
}

TEST(SmallBlobTracker, SwayingGetsNoRequestAndGlintsHardlyAny) {
  const auto twig = [](float frame) {
    return std::vector{vision::Blob{.x_px = 50 + 4 * std::sin(frame / 3)}};
  };
  EXPECT_THAT(SmallBlobRequests(1000, twig), testing::IsEmpty());
  Random random(1);
  const auto glints = [&](float /*frame*/) {
    std::vector<vision::Blob> small_blobs(2);
    for (vision::Blob& small_blob : small_blobs)
      small_blob = {.x_px = random.Uniform(0, 80), .y_px = random.Uniform(0, 48)};
    return small_blobs;
  };
  EXPECT_LT(SmallBlobRequests(3000, glints).size(), 3);
}

}  // namespace
}  // namespace eyelid::pipeline
