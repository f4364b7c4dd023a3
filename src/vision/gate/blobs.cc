#include "vision/gate/blobs.h"

#include <algorithm>
#include <cstdlib>

#include "vision/gate/input_kernel.h"

namespace eyelid::vision {
namespace {

// A pixel has changed at 16 levels where all is still, and at eight more for each level of
// restlessness. Gusts in leaves and blinds reach that, so outside calm places a change is plain
// only at twice as much.
constexpr int kChangedSurprise = 48;
constexpr int kPlainSurprise = 2 * kChangedSurprise;
constexpr int kSpeckSurprise = kChangedSurprise / 2;
// Fewer pixels in a cell are noise, and would join blobs that are apart.
constexpr int kMinPixelsInCell = 2;

// Over changed pixels.
struct PixelSums {
  int count = 0;
  int plain = 0;
  int x = 0;
  int y = 0;

  PixelSums& operator+=(const PixelSums& other) {
    count += other.count;
    plain += other.plain;
    x += other.x;
    y += other.y;
    return *this;
  }
};

// The encoded surprise is clipped below kPlainSurprise, so this goes back to the pictures.
bool IsPlain(const View& view, int x, int y) {
  const int temporal_noise = view.temporal_noise[y * kThumbnailWidth + x];
  int difference = 0;
  for (int channel = 0; channel < Image::kChannels; ++channel) {
    difference = std::max(
        difference, std::abs(view.thumbnail.At(x, y)[channel] - view.background.At(x, y)[channel]));
  }
  return temporal_noise <= kCalmLevels ||
         difference * kCalmWeight * kCalmNoiseLevels >=
             kPlainSurprise * kGainOne * (temporal_noise + kCalmNoiseLevels);
}

std::array<PixelSums, kCellCount> SumChangedPixels(const View& view, const Activations& input,
                                                   int min_surprise) {
  std::array<PixelSums, kCellCount> cells{};
  for (int y = 0; y < kThumbnailHeight; ++y) {
    const uint8_t* pixel = input.At(0, y);
    for (int x = 0; x < kThumbnailWidth; ++x, pixel += kInputChannels) {
      if (pixel[kNormalisedDifferenceChannel] < kInputZero + min_surprise) continue;
      cells[y / kCellPx * kCellColumns + x / kCellPx] +=
          {.count = 1, .plain = IsPlain(view, x, y) ? 1 : 0, .x = x, .y = y};
    }
  }
  return cells;
}

void Connect(const std::array<PixelSums, kCellCount>& sums, int min_area_px,
             std::vector<Blob>& blobs) {
  blobs.clear();
  CellMask left;
  for (int cell = 0; cell < kCellCount; ++cell) left[cell] = sums[cell].count >= kMinPixelsInCell;
  for (int first = 0; first < kCellCount; ++first) {
    if (!left[first]) continue;
    CellMask cells;
    for (CellMask grown = CellMask().set(first); grown != cells; grown = Dilate(grown) & left)
      cells = grown;
    left &= ~cells;
    PixelSums total;
    for (int cell = first; cell < kCellCount; ++cell) {
      if (cells[cell]) total += sums[cell];
    }
    if (total.plain < min_area_px || 2 * total.plain < total.count) continue;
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
  Connect(SumChangedPixels(view, input, kChangedSurprise), min_area_px, blobs);
}

void FindSmallBlobs(const View& view, const Activations& input, std::vector<Blob>& specks) {
  Connect(SumChangedPixels(view, input, kSpeckSurprise), kMinPixelsInCell, specks);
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
