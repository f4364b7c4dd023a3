#include "gate/input.h"

#include <algorithm>
#include <cstdlib>

namespace eyelid {
namespace {

constexpr int kChannels = Image::kChannels;
constexpr int kSurpriseChannel = 6;
constexpr int kRestlessnessChannel = 7;
constexpr int kGainOne = 256;  // Gains are fixed point, so that every processor agrees.
// Keeps the ratio of two nearly black cells from being noise.
constexpr int kDarkLevel = 4;
constexpr int kLargestDifference = kLargestActivation - kInputZero;

// What a difference is multiplied by, at each restlessness: threefold where all is calm, so that
// 20 levels there reach the top of the range, and in inverse proportion elsewhere.
constexpr std::array<int, 256> kCalmWeights = [] {
  constexpr int kNoiseLevels = 2;
  std::array<int, 256> weights{};
  for (int level = 0; level < 256; ++level)
    weights[level] = 3 * kGainOne * kNoiseLevels / (kNoiseLevels + level);
  return weights;
}();
constexpr int kRestlessnessGain = 4;  // Leaves reach about 15 levels.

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

// For each channel, what each level of the background becomes.
std::array<std::array<uint8_t, 256>, kChannels> ExposureTables(const Image& thumbnail,
                                                               const Image& background) {
  const std::array<int, kChannels> gains = ExposureGains(thumbnail, background);
  std::array<std::array<uint8_t, 256>, kChannels> matched{};
  for (int channel = 0; channel < kChannels; ++channel) {
    for (int level = 0; level < 256; ++level) {
      matched[channel][level] = std::min(255, (level * gains[channel] + kGainOne / 2) / kGainOne);
    }
  }
  return matched;
}

}  // namespace

float LightChange(const Image& thumbnail, const Image& earlier) {
  return static_cast<float>(std::abs(ExposureGains(thumbnail, earlier)[Image::kGreen] - kGainOne)) /
         kGainOne;
}

Image MatchExposure(const Image& earlier, const Image& thumbnail) {
  const auto matched = ExposureTables(thumbnail, earlier);
  Image image = earlier;
  for (size_t i = 0; i < image.pixels.size(); i += kChannels) {
    for (size_t channel = 0; channel < kChannels; ++channel) {
      image.pixels[i + channel] = matched[channel][image.pixels[i + channel]];
    }
  }
  return image;
}

void EncodeInput(const View& view, Activations& input) {
  const auto matched = ExposureTables(view.thumbnail, view.background);
  const auto encode = [](int difference) {
    return static_cast<uint8_t>(kInputZero +
                                std::clamp(difference, -kLargestDifference, kLargestDifference));
  };
  for (int y = 0; y < kThumbnailHeight; ++y) {
    const uint8_t* now = view.thumbnail.At(0, y);
    const uint8_t* before = view.background.At(0, y);
    uint8_t* values = input.At(0, y);
    for (int x = 0; x < kThumbnailWidth; ++x) {
      int largest = 0;
      for (int channel = 0; channel < kChannels; ++channel) {
        const int difference = now[channel] - matched[channel][before[channel]];
        largest = std::max(largest, std::abs(difference));
        values[channel] = now[channel] / 2;
        values[kChannels + channel] = encode(difference);
      }
      const int restlessness = view.restlessness[y * kThumbnailWidth + x];
      values[kSurpriseChannel] = encode(largest * kCalmWeights[restlessness] / kGainOne);
      values[kRestlessnessChannel] = encode(kRestlessnessGain * restlessness);
      now += kChannels;
      before += kChannels;
      values += kInputChannels;
    }
  }
}

Cells StarkCells(const View& view) {
  constexpr int kStarkMean = 24;  // Over a third of the cell is at the top of the range.
  constexpr int kCalmLevels = 1;  // Sensor noise, once a frame is shrunk.
  Activations input = BlankInput();
  EncodeInput(view, input);
  CellScores surprising{};
  CellScores restless{};
  for (int y = 0; y < kThumbnailHeight; ++y) {
    for (int x = 0; x < kThumbnailWidth; ++x) {
      const int cell = y / kCellPx * kCellColumns + x / kCellPx;
      surprising[cell] +=
          static_cast<float>(input.At(x, y)[kSurpriseChannel] - kInputZero - kStarkMean);
      restless[cell] +=
          static_cast<float>(view.restlessness[y * kThumbnailWidth + x] - kCalmLevels);
    }
  }
  return Fired(surprising) & ~Fired(restless);
}

Cells ChangedCells(const Activations& input) {
  constexpr int kSurprise = 36;  // 12 levels where all is calm.
  constexpr float kSpeckPixels = 2;
  CellScores pixels{};
  for (int y = 0; y < kThumbnailHeight; ++y) {
    for (int x = 0; x < kThumbnailWidth; ++x) {
      if (input.At(x, y)[kSurpriseChannel] >= kInputZero + kSurprise) {
        ++pixels[y / kCellPx * kCellColumns + x / kCellPx];
      }
    }
  }
  return Fired(pixels, kSpeckPixels);
}

}  // namespace eyelid
