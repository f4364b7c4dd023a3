#include "gate/input.h"

#include <algorithm>
#include <cstdlib>

namespace eyelid {
namespace {

constexpr int kChannels = Image::kChannels;
constexpr int kGainOne = 256;  // Gains are fixed point, so that every processor agrees.
// Keeps the ratio of two nearly black cells from being noise.
constexpr int kDarkLevel = 4;
constexpr int kLargestDifference = kLargestActivation - kInputZero;

using CellSums = std::array<std::array<int, kChannels>, kCellCount>;

CellSums SumCells(const Image& image) {
  // Every other pixel each way is plenty for a median of cells.
  constexpr int kStep = 2;
  constexpr int kFloor = kDarkLevel * (kCellPx / kStep) * (kCellPx / kStep);
  CellSums sums;
  sums.fill({kFloor, kFloor, kFloor});
  for (int y = 0; y < kThumbnailHeight; y += kStep) {
    for (int x = 0; x < kThumbnailWidth; x += kStep) {
      auto& cell = sums[y / kCellPx * kCellColumns + x / kCellPx];
      for (int channel = 0; channel < kChannels; ++channel)
        cell[channel] += image.At(x, y)[channel];
    }
  }
  return sums;
}

// The median over cells, since a large subject would drag a mean along with it.
std::array<int, kChannels> ExposureGains(const Image& thumbnail, const Image& background) {
  const CellSums now = SumCells(thumbnail);
  const CellSums before = SumCells(background);
  std::array<int, kChannels> gains{};
  for (int channel = 0; channel < kChannels; ++channel) {
    std::array<int, kCellCount> ratios{};
    for (int cell = 0; cell < kCellCount; ++cell) {
      ratios[cell] =
          (now[cell][channel] * kGainOne + before[cell][channel] / 2) / before[cell][channel];
    }
    std::ranges::nth_element(ratios, ratios.begin() + kCellCount / 2);
    gains[channel] = ratios[kCellCount / 2];
  }
  return gains;
}

}  // namespace

float LightChange(const Image& thumbnail, const Image& earlier) {
  constexpr int kGreen = 1;  // Which carries most of the brightness.
  return static_cast<float>(std::abs(ExposureGains(thumbnail, earlier)[kGreen] - kGainOne)) /
         kGainOne;
}

void EncodeInput(const Image& thumbnail, const Image& background, Activations& input) {
  const std::array<int, kChannels> gains = ExposureGains(thumbnail, background);
  std::array<std::array<uint8_t, 256>, kChannels> matched{};
  for (int channel = 0; channel < kChannels; ++channel) {
    for (int level = 0; level < 256; ++level) {
      matched[channel][level] = std::min(255, (level * gains[channel] + kGainOne / 2) / kGainOne);
    }
  }
  const auto encode = [](int difference) {
    return static_cast<uint8_t>(kInputZero +
                                std::clamp(difference, -kLargestDifference, kLargestDifference));
  };
  for (int y = 0; y < kThumbnailHeight; ++y) {
    const uint8_t* now = thumbnail.At(0, y);
    const uint8_t* before = background.At(0, y);
    uint8_t* values = input.At(0, y);
    for (int x = 0; x < kThumbnailWidth; ++x) {
      int least = 255;
      int most = -255;
      for (int channel = 0; channel < kChannels; ++channel) {
        const int difference = now[channel] - matched[channel][before[channel]];
        least = std::min(least, difference);
        most = std::max(most, difference);
        values[channel] = now[channel] / 2;
        values[kChannels + channel] = encode(difference);
      }
      values[kInputChannels - 2] = encode(std::max(most, -least));
      values[kInputChannels - 1] = encode(most - least);
      now += kChannels;
      before += kChannels;
      values += kInputChannels;
    }
  }
}

}  // namespace eyelid
