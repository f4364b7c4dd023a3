#include "vision/gate/temporal_noise.h"

#include <algorithm>
#include <cstdlib>

namespace eyelid::vision {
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

void TemporalNoise::Update(const Image& thumbnail, const Image& previous, const CellMask& held) {
  frames_remembered_ = std::min(frames_remembered_ + 1, kMemoryFrames);
  const float rate = 1.0F / static_cast<float>(frames_remembered_);
  std::array<float, kThumbnailWidth> rates{};
  for (int y = 0; y < kThumbnailHeight; ++y) {
    for (int x = 0; y % kCellPx == 0 && x < kThumbnailWidth; ++x)
      rates[x] = held[y / kCellPx * kCellColumns + x / kCellPx] ? 0 : rate;
    const RowChanges changes = ChangesInRow(thumbnail, previous, y);
    float* means = &means_[size_t{kThumbnailWidth} * y];
    for (size_t x = 0; x < kThumbnailWidth; ++x) {
      const float change = changes[x * Image::kChannels + Image::kGreen];
      means[x] += rates[x] * (std::min(change, 2 * means[x] + kLargestSurprise) - means[x]);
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

void TemporalNoise::Publish() {
  for (int y = 0; y < kThumbnailHeight; ++y) {
    std::array<uint8_t, kThumbnailWidth + 2 * kSpreadPx> down{};
    for (int row = std::max(y - kSpreadPx, 0); row <= std::min(y + kSpreadPx, kThumbnailHeight - 1);
         ++row) {
      const uint8_t* levels = &next_levels_[size_t{kThumbnailWidth} * row];
      for (int x = 0; x < kThumbnailWidth; ++x)
        down[kSpreadPx + x] = std::max(down[kSpreadPx + x], levels[x]);
    }
    uint8_t* spread = &levels_[size_t{kThumbnailWidth} * y];
    for (int x = 0; x < kThumbnailWidth; ++x) {
      uint8_t most = 0;
      for (int across = 0; across <= 2 * kSpreadPx; ++across)
        most = std::max(most, down[x + across]);
      spread[x] = most;
    }
  }
}

void TemporalNoise::Snapshot() {
  std::ranges::transform(means_, next_levels_.begin(),
                         [](float mean) { return static_cast<uint8_t>(mean); });
}

void TemporalNoise::ShortenHistory() {
  frames_remembered_ = std::min(frames_remembered_, kLoosenedFrames);
}

}  // namespace eyelid::vision
