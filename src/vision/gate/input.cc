#include "vision/gate/input.h"

#include <algorithm>
#include <cstdlib>

#include "vision/gate/input_kernel.h"

namespace eyelid::vision {
namespace {

constexpr int kChannels = Image::kChannels;
// Keeps the ratio of two nearly black cells from being noise.
constexpr int kDarkLevel = 4;

using CellSums = std::array<std::array<int, kCellCount>, kChannels>;

CellSums SumCells(const Image& image) {
  // Every other pixel each way is plenty for a median of cells.
  constexpr int kStep = 2;
  constexpr int kFloor = kDarkLevel * (kCellPx / kStep) * (kCellPx / kStep);
  CellSums sums;
  for (int row = 0; row < kCellRows; ++row) {
    std::array<uint16_t, size_t{kThumbnailWidth} * kChannels> down{};
    for (int y = row * kCellPx; y < (row + 1) * kCellPx; y += kStep) {
      const uint8_t* levels = image.At(0, y);
      for (size_t i = 0; i < down.size(); ++i) down[i] += levels[i];
    }
    for (int column = 0; column < kCellColumns; ++column) {
      for (int channel = 0; channel < kChannels; ++channel) {
        int sum = kFloor;
        for (int x = 0; x < kCellPx; x += kStep)
          sum += down[(column * kCellPx + x) * kChannels + channel];
        sums[channel][row * kCellColumns + column] = sum;
      }
    }
  }
  return sums;
}

// The median over cells, since a large subject would drag a mean along with it.
int MedianGain(const CellSums& now, const CellSums& before, int channel) {
  std::array<int, kCellCount> ratios{};
  std::ranges::transform(now[channel], before[channel], ratios.begin(), [](int ours, int theirs) {
    return (ours * kGainOne + theirs / 2) / theirs;
  });
  std::ranges::nth_element(ratios, ratios.begin() + kCellCount / 2);
  return ratios[kCellCount / 2];
}

Gains ExposureGains(const Image& thumbnail, const Image& background) {
  const CellSums now = SumCells(thumbnail);
  const CellSums before = SumCells(background);
  return {MedianGain(now, before, 0), MedianGain(now, before, 1), MedianGain(now, before, 2)};
}

}  // namespace

float LightChange(const Image& thumbnail, const Image& earlier) {
  const int gain = MedianGain(SumCells(thumbnail), SumCells(earlier), Image::kGreen);
  return static_cast<float>(std::abs(gain - kGainOne)) / kGainOne;
}

Image MatchExposure(const Image& earlier, const Image& thumbnail) {
  const Gains gains = ExposureGains(thumbnail, earlier);
  Image image = earlier;
  for (size_t i = 0; i < image.pixels.size(); i += kChannels) {
    for (size_t channel = 0; channel < kChannels; ++channel) {
      uint8_t& level = image.pixels[i + channel];
      level = std::min(UINT8_MAX, (level * gains[channel] + kGainOne / 2) / kGainOne);
    }
  }
  return image;
}

void EncodeInput(const View& view, Activations& input) {
  EncodeWithGains(view, ExposureGains(view.thumbnail, view.background), input);
}

CellMask CalmCells(const View& view) {
  CellScores restless{};
  for (int y = 0; y < kThumbnailHeight; ++y) {
    for (int x = 0; x < kThumbnailWidth; ++x) {
      restless[y / kCellPx * kCellColumns + x / kCellPx] +=
          static_cast<float>(view.temporal_noise[y * kThumbnailWidth + x] - kCalmLevels);
    }
  }
  return ~FiredCells(restless);
}

CellMask HighContrastCells(const View& view) {
  constexpr int kStarkMean = 24;  // Over a third of the cell is at the top of the range.
  Activations input = BlankInput();
  EncodeInput(view, input);
  CellScores surprising{};
  for (int y = 0; y < kThumbnailHeight; ++y) {
    for (int x = 0; x < kThumbnailWidth; ++x) {
      surprising[y / kCellPx * kCellColumns + x / kCellPx] += static_cast<float>(
          input.At(x, y)[kNormalisedDifferenceChannel] - kInputZero - kStarkMean);
    }
  }
  return FiredCells(surprising) & CalmCells(view);
}

CellMask ChangedCells(const Activations& input) {
  constexpr int kSurprise = 36;  // 12 levels where all is calm.
  constexpr float kSpeckPixels = 2;
  CellScores pixels{};
  for (int y = 0; y < kThumbnailHeight; ++y) {
    for (int x = 0; x < kThumbnailWidth; ++x) {
      if (input.At(x, y)[kNormalisedDifferenceChannel] >= kInputZero + kSurprise) {
        ++pixels[y / kCellPx * kCellColumns + x / kCellPx];
      }
    }
  }
  return FiredCells(pixels, kSpeckPixels);
}

}  // namespace eyelid::vision
