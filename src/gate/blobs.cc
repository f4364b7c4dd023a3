#include "gate/blobs.h"

#include <algorithm>
#include <cstdlib>

#include "gate/input_kernel.h"

namespace eyelid {
namespace {

// A pixel has changed at 16 levels where all is still, and at eight more for each level of
// restlessness. Gusts in leaves and blinds reach that, so outside calm places a change is plain
// only at twice as much.
constexpr int kChangedSurprise = 48;
constexpr int kPlainSurprise = 2 * kChangedSurprise;
constexpr int kSpeckSurprise = kChangedSurprise / 2;
// Fewer pixels in a cell are noise, and would join blobs that are apart.
constexpr int kLeastPixelsInCell = 2;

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
  const int restlessness = view.restlessness[y * kThumbnailWidth + x];
  int difference = 0;
  for (int channel = 0; channel < Image::kChannels; ++channel) {
    difference = std::max(
        difference, std::abs(view.thumbnail.At(x, y)[channel] - view.background.At(x, y)[channel]));
  }
  return restlessness <= kCalmLevels ||
         difference * kCalmWeight * kCalmNoiseLevels >=
             kPlainSurprise * kGainOne * (restlessness + kCalmNoiseLevels);
}

std::array<PixelSums, kCellCount> SumChangedPixels(const View& view, const Activations& input,
                                                   int least_surprise) {
  std::array<PixelSums, kCellCount> cells{};
  for (int y = 0; y < kThumbnailHeight; ++y) {
    const uint8_t* pixel = input.At(0, y);
    for (int x = 0; x < kThumbnailWidth; ++x, pixel += kInputChannels) {
      if (pixel[kSurpriseChannel] < kInputZero + least_surprise) continue;
      cells[y / kCellPx * kCellColumns + x / kCellPx] +=
          {.count = 1, .plain = IsPlain(view, x, y) ? 1 : 0, .x = x, .y = y};
    }
  }
  return cells;
}

void Connect(const std::array<PixelSums, kCellCount>& sums, int least_area_px,
             std::vector<Blob>& blobs) {
  blobs.clear();
  Cells left;
  for (int cell = 0; cell < kCellCount; ++cell) left[cell] = sums[cell].count >= kLeastPixelsInCell;
  for (int first = 0; first < kCellCount; ++first) {
    if (!left[first]) continue;
    Cells cells;
    for (Cells grown = Cells().set(first); grown != cells; grown = Widened(grown) & left)
      cells = grown;
    left &= ~cells;
    PixelSums total;
    for (int cell = first; cell < kCellCount; ++cell) {
      if (cells[cell]) total += sums[cell];
    }
    if (total.plain < least_area_px || 2 * total.plain < total.count) continue;
    const auto mean = [&](int sum) {
      return static_cast<float>(sum) / static_cast<float>(total.count);
    };
    blobs.push_back(
        {.cells = cells, .x_px = mean(total.x), .y_px = mean(total.y), .area_px = total.count});
  }
}

}  // namespace

void FindBlobs(const View& view, const Activations& input, int least_area_px,
               std::vector<Blob>& blobs) {
  Connect(SumChangedPixels(view, input, kChangedSurprise), least_area_px, blobs);
}

void FindSpecks(const View& view, const Activations& input, std::vector<Blob>& specks) {
  Connect(SumChangedPixels(view, input, kSpeckSurprise), kLeastPixelsInCell, specks);
}

Cells BlobCells(const View& view, int least_area_px) {
  Activations input = BlankInput();
  EncodeInput(view, input);
  std::vector<Blob> blobs;
  FindBlobs(view, input, least_area_px, blobs);
  Cells cells;
  for (const Blob& blob : blobs) cells |= blob.cells;
  return cells;
}

}  // namespace eyelid
