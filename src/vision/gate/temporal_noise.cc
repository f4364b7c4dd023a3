#include "vision/gate/temporal_noise.h"

#include <algorithm>
#include <cstdlib>

namespace eyelid::vision {
namespace {

constexpr int kHistoryFrames = 50;
constexpr int kShortHistoryFrames = 15;
// One passer-by must not make a place noisy, so a frame's change is capped at this many levels
// above twice the mean so far.
constexpr float kMaxExcessLevels = 20;
// The published levels lag by one to two times this many frames, once there is that much history.
constexpr int kLagFrames = 10;
// Levels are spread to neighbours this far away, because a gust can take a branch further than it
// has been so far.
constexpr int kSpreadPx = 2;

}  // namespace

void TemporalNoise::Update(const Image& thumbnail, const Image& previous, const CellMask& held) {
  history_frames_ = std::min(history_frames_ + 1, kHistoryFrames);
  const float rate = 1.0F / static_cast<float>(history_frames_);
  std::array<float, kThumbnailWidth> rates{};
  for (int y = 0; y < kThumbnailHeight; ++y) {
    for (int x = 0; y % kCellPx == 0 && x < kThumbnailWidth; ++x)
      rates[x] = held[y / kCellPx * kCellColumns + x / kCellPx] ? 0 : rate;
    const RowChanges changes = ChangesInRow(thumbnail, previous, y);
    float* means = &means_[size_t{kThumbnailWidth} * y];
    for (size_t x = 0; x < kThumbnailWidth; ++x) {
      const float change = changes[x * Image::kChannels + Image::kGreen];
      means[x] += rates[x] * (std::min(change, 2 * means[x] + kMaxExcessLevels) - means[x]);
    }
  }
  const bool warming_up = ++frames_ <= int64_t{2} * kLagFrames;
  if (warming_up) {
    Snapshot();
    Publish();
  } else if (frames_ % kLagFrames == 0) {
    Publish();
    Snapshot();
  }
}

void TemporalNoise::Publish() {
  for (int y = 0; y < kThumbnailHeight; ++y) {
    std::array<uint8_t, kThumbnailWidth + 2 * kSpreadPx> column_peaks{};
    for (int row = std::max(y - kSpreadPx, 0); row <= std::min(y + kSpreadPx, kThumbnailHeight - 1);
         ++row) {
      const uint8_t* levels = &next_levels_[size_t{kThumbnailWidth} * row];
      for (int x = 0; x < kThumbnailWidth; ++x)
        column_peaks[kSpreadPx + x] = std::max(column_peaks[kSpreadPx + x], levels[x]);
    }
    uint8_t* spread = &levels_[size_t{kThumbnailWidth} * y];
    for (int x = 0; x < kThumbnailWidth; ++x) {
      uint8_t peak = 0;
      for (int across = 0; across <= 2 * kSpreadPx; ++across)
        peak = std::max(peak, column_peaks[x + across]);
      spread[x] = peak;
    }
  }
}

void TemporalNoise::Snapshot() {
  std::ranges::transform(means_, next_levels_.begin(),
                         [](float mean) { return static_cast<uint8_t>(mean); });
}

void TemporalNoise::ShortenHistory() {
  history_frames_ = std::min(history_frames_, kShortHistoryFrames);
}

}  // namespace eyelid::vision
