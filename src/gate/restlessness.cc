#include "gate/restlessness.h"

#include <algorithm>
#include <cstdlib>

namespace eyelid {
namespace {

constexpr int kMemoryFrames = 50;
constexpr int kLoosenedFrames = 15;
// One passer-by must not make a place restless, so a frame counts for no more than this above
// twice the mean so far.
constexpr float kLargestSurprise = 20;
// What the gate is given is from one to two times this old, once there is that much history.
constexpr int kLagFrames = 10;
// A gust takes a branch further than it has been so far.
constexpr int kSpreadPx = 2;

}  // namespace

void Restlessness::Update(const Image& thumbnail, const Image& previous, const Cells& held) {
  frames_remembered_ = std::min(frames_remembered_ + 1, kMemoryFrames);
  const float rate = 1.0F / static_cast<float>(frames_remembered_);
  for (int y = 0; y < kThumbnailHeight; ++y) {
    for (int column = 0; column < kCellColumns; ++column) {
      if (held[y / kCellPx * kCellColumns + column]) continue;
      for (int x = column * kCellPx; x < (column + 1) * kCellPx; ++x) {
        const int change =
            std::abs(thumbnail.At(x, y)[Image::kGreen] - previous.At(x, y)[Image::kGreen]);
        float& mean = means_[y * kThumbnailWidth + x];
        mean += rate * (std::min(static_cast<float>(change), 2 * mean + kLargestSurprise) - mean);
      }
    }
  }
  const bool young = ++frames_ <= int64_t{2} * kLagFrames;
  if (young) {
    Snapshot();
    Publish();
  } else if (frames_ % kLagFrames == 0) {
    Publish();
    Snapshot();
  }
}

void Restlessness::Publish() {
  for (int y = 0; y < kThumbnailHeight; ++y) {
    for (int x = 0; x < kThumbnailWidth; ++x) {
      uint8_t most = 0;
      for (int row = std::max(y - kSpreadPx, 0);
           row <= std::min(y + kSpreadPx, kThumbnailHeight - 1); ++row) {
        for (int column = std::max(x - kSpreadPx, 0);
             column <= std::min(x + kSpreadPx, kThumbnailWidth - 1); ++column) {
          most = std::max(most, next_levels_[row * kThumbnailWidth + column]);
        }
      }
      levels_[y * kThumbnailWidth + x] = most;
    }
  }
}

void Restlessness::Snapshot() {
  std::ranges::transform(means_, next_levels_.begin(),
                         [](float mean) { return static_cast<uint8_t>(mean); });
}

void Restlessness::Loosen() { frames_remembered_ = std::min(frames_remembered_, kLoosenedFrames); }

}  // namespace eyelid
