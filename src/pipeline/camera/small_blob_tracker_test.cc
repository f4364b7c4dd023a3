#include "pipeline/camera/small_blob_tracker.h"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>

#include "base/random.h"

namespace eyelid::pipeline {
namespace {

// The frames that are due for a look, when `specks_in` gives each frame's specks.
std::vector<int> SpeckLooks(int frames,
                            const std::function<std::vector<vision::Blob>(float)>& specks_in) {
  SmallBlobTracker tracker;
  std::vector<int> looks;
  for (int frame = 0; frame < frames; ++frame) {
    if (!tracker.Update(specks_in(static_cast<float>(frame)))) continue;
    looks.push_back(frame);
    tracker.OnRequest();
  }
  return looks;
}

TEST(SmallBlobTracker, OneThatTravelsGetsLooksAtDoublingIntervals) {
  const auto walker = [](float frame) {
    return std::vector{vision::Blob{.x_px = 4 * frame, .y_px = 50}};
  };
  EXPECT_THAT(SpeckLooks(40, walker), testing::ElementsAre(4, 9, 19, 39));
}

TEST(SmallBlobTracker, SwayingGetsNoLookAndGlintsHardlyAny) {
  const auto twig = [](float frame) {
    return std::vector{vision::Blob{.x_px = 50 + 4 * std::sin(frame / 3)}};
  };
  EXPECT_THAT(SpeckLooks(1000, twig), testing::IsEmpty());
  Random random(1);
  const auto glints = [&](float /*frame*/) {
    std::vector<vision::Blob> specks(2);
    for (vision::Blob& speck : specks)
      speck = {.x_px = random.Uniform(0, 80), .y_px = random.Uniform(0, 48)};
    return specks;
  };
  EXPECT_LT(SpeckLooks(3000, glints).size(), 3);
}

}  // namespace
}  // namespace eyelid::pipeline
