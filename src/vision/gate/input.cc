#include "vision/gate/input.h"

#include <algorithm>
#include <cstdlib>

#include "vision/gate/input_kernel.h"

namespace eyelid::vision {
namespace {

constexpr int kChannels = Image::kChannels;
// This level is added to every pixel, so that noise does not dominate the ratio of two nearly black
// cells.
constexpr int kDarkLevel = 4;

using CellSums = std::array<std::array<int, kCellCount>, kChannels>;

CellSums SumCells(const Image& image) {
  // Every other pixel each way is plenty for a median of cells.
  constexpr int kStep = 2;
  constexpr int kFloor = kDarkLevel * (kCellPx / kStep) * (kCellPx / kStep);
  CellSums sums;
  for (int row = 0; row < kCellRows; ++row) {
    std::array<uint16_t, size_t{kThumbnailWidth} * kChannels> column_sums{};
    for (int y = row * kCellPx; y < (row + 1) * kCellPx; y += kStep) {
      const uint8_t* levels = image.At(0, y);
      for (size_t i = 0; i < column_sums.size(); ++i) column_sums[i] += levels[i];
    }
    for (int column = 0; column < kCellColumns; ++column) {
      for (int channel = 0; channel < kChannels; ++channel) {
        int sum = kFloor;
        for (int x = 0; x < kCellPx; x += kStep)
          sum += column_sums[(column * kCellPx + x) * kChannels + channel];
        sums[channel][row * kCellColumns + column] = sum;
      }
    }
  }
  return sums;
}

// The gain is the median over cells, since a large subject would drag a mean along with it.
int MedianGain(const CellSums& now, const CellSums& before, int channel) {
  std::array<int, kCellCount> ratios{};
  std::ranges::transform(now[channel], before[channel], ratios.begin(),
                         [](int now_sum, int before_sum) {
                           return (now_sum * kGainOne + before_sum / 2) / before_sum;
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
  CellScores excess_noise{};
  for (int y = 0; y < kThumbnailHeight; ++y) {
    for (int x = 0; x < kThumbnailWidth; ++x) {
      excess_noise[y / kCellPx * kCellColumns + x / kCellPx] +=
          static_cast<float>(view.temporal_noise[y * kThumbnailWidth + x] - kCalmLevels);
    }
  }
  return ~FiredCells(excess_noise);
}

CellMask HighContrastCells(const View& view) {
  // At this mean, over a third of the cell is at the top of the range.
  constexpr int kHighContrastMean = 24;
  Activations input = BlankInput();
  EncodeInput(view, input);
  CellScores excess_difference{};
  for (int y = 0; y < kThumbnailHeight; ++y) {
    for (int x = 0; x < kThumbnailWidth; ++x) {
      excess_difference[y / kCellPx * kCellColumns + x / kCellPx] += static_cast<float>(
          input.At(x, y)[kNormalisedDifferenceChannel] - kInputZero - kHighContrastMean);
    }
  }
  return FiredCells(excess_difference) & CalmCells(view);
}

CellMask ChangedCells(const Activations& input) {
  // This is a difference of 12 levels where there is no temporal noise.
  constexpr int kMinDifference = 36;
  constexpr float kNoisePixels = 2;
  CellScores pixels{};
  for (int y = 0; y < kThumbnailHeight; ++y) {
    for (int x = 0; x < kThumbnailWidth; ++x) {
      if (input.At(x, y)[kNormalisedDifferenceChannel] >= kInputZero + kMinDifference) {
        ++pixels[y / kCellPx * kCellColumns + x / kCellPx];
      }
    }
  }
  return FiredCells(pixels, kNoisePixels);
}

}  // namespace eyelid::vision
