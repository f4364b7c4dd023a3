#include "vision/gate/blobs.h"

#include <algorithm>
#include <cstdlib>

#include "vision/gate/input_kernel.h"

namespace eyelid::vision {
namespace {

// These thresholds apply to the normalised difference. A pixel counts as changed at a difference of
// 16 levels where there is no temporal noise, and at eight more for each level of noise. Gusts in
// leaves and blinds reach that, so outside calm places a change is clear only at twice as much.
constexpr int kChangedDifference = 48;
constexpr int kClearDifference = 2 * kChangedDifference;
constexpr int kSmallBlobDifference = kChangedDifference / 2;
// Fewer changed pixels than this in a cell are noise, and would join separate blobs.
constexpr int kMinPixelsInCell = 2;

// Sums over the changed pixels of a cell or a blob.
struct PixelSums {
  int count = 0;
  int clear_count = 0;
  int x = 0;
  int y = 0;

  PixelSums& operator+=(const PixelSums& other) {
    count += other.count;
    clear_count += other.clear_count;
    x += other.x;
    y += other.y;
    return *this;
  }
};

// The encoded normalised difference is clipped below kClearDifference, so this works from the
// images.
bool IsClearChange(const View& view, int x, int y) {
  const int temporal_noise = view.temporal_noise[y * kThumbnailWidth + x];
  int difference = 0;
  for (int channel = 0; channel < Image::kChannels; ++channel) {
    difference = std::max(
        difference, std::abs(view.thumbnail.At(x, y)[channel] - view.background.At(x, y)[channel]));
  }
  return temporal_noise <= kCalmLevels ||
         difference * kCalmWeight * kCalmNoiseLevels >=
             kClearDifference * kGainOne * (temporal_noise + kCalmNoiseLevels);
}

std::array<PixelSums, kCellCount> SumChangedPixels(const View& view, const Activations& input,
                                                   int min_difference) {
  std::array<PixelSums, kCellCount> cells{};
  for (int y = 0; y < kThumbnailHeight; ++y) {
    const uint8_t* pixel = input.At(0, y);
    for (int x = 0; x < kThumbnailWidth; ++x, pixel += kInputChannels) {
      if (pixel[kNormalisedDifferenceChannel] < kInputZero + min_difference) continue;
      cells[y / kCellPx * kCellColumns + x / kCellPx] +=
          {.count = 1, .clear_count = IsClearChange(view, x, y) ? 1 : 0, .x = x, .y = y};
    }
  }
  return cells;
}

void FindConnectedBlobs(const std::array<PixelSums, kCellCount>& sums, int min_area_px,
                        std::vector<Blob>& blobs) {
  blobs.clear();
  CellMask remaining;
  for (int cell = 0; cell < kCellCount; ++cell)
    remaining[cell] = sums[cell].count >= kMinPixelsInCell;
  for (int first = 0; first < kCellCount; ++first) {
    if (!remaining[first]) continue;
    CellMask cells;
    for (CellMask grown = CellMask().set(first); grown != cells; grown = Dilate(grown) & remaining)
      cells = grown;
    remaining &= ~cells;
    PixelSums total;
    for (int cell = first; cell < kCellCount; ++cell) {
      if (cells[cell]) total += sums[cell];
    }
    if (total.clear_count < min_area_px || 2 * total.clear_count < total.count) continue;
    const auto mean = [&](int sum) {
      return static_cast<float>(sum) / static_cast<float>(total.count);
    };
    blobs.push_back(
        {.cells = cells, .x_px = mean(total.x), .y_px = mean(total.y), .area_px = total.count});
  }
}

}  // namespace

void FindBlobs(const View& view, const Activations& input, int min_area_px,
               std::vector<Blob>& blobs) {
  FindConnectedBlobs(SumChangedPixels(view, input, kChangedDifference), min_area_px, blobs);
}

void FindSmallBlobs(const View& view, const Activations& input, std::vector<Blob>& small_blobs) {
  FindConnectedBlobs(SumChangedPixels(view, input, kSmallBlobDifference), kMinPixelsInCell,
                     small_blobs);
}

CellMask BlobCells(const View& view, int min_area_px) {
  Activations input = BlankInput();
  EncodeInput(view, input);
  std::vector<Blob> blobs;
  FindBlobs(view, input, min_area_px, blobs);
  CellMask cells;
  for (const Blob& blob : blobs) cells |= blob.cells;
  return cells;
}

}  // namespace eyelid::vision
