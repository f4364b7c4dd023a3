#pragma once

#include <array>
#include <bitset>

#include "base/box.h"
#include "base/image.h"

namespace eyelid::vision {

// The camera works on thumbnails: every frame is stretched to this size, whatever its shape.
inline constexpr int kThumbnailWidth = 160;
inline constexpr int kThumbnailHeight = 96;

inline constexpr size_t kThumbnailPixels = size_t{kThumbnailWidth} * kThumbnailHeight;

inline Image BlankThumbnail() { return {kThumbnailWidth, kThumbnailHeight}; }

// A gate gives one verdict for each square cell of the thumbnail.
inline constexpr int kCellPx = 8;
inline constexpr int kCellColumns = kThumbnailWidth / kCellPx;
inline constexpr int kCellRows = kThumbnailHeight / kCellPx;
inline constexpr int kCellCount = kCellColumns * kCellRows;

using CellMask = std::bitset<kCellCount>;  // The cells are in row-major order.
using CellScores = std::array<float, kCellCount>;

// Columns and rows of a grid; `right` and `bottom` are one past the last.
struct GridRect {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;

  [[nodiscard]] bool Contains(int x, int y) const {
    return x >= left && x < right && y >= top && y < bottom;
  }
};

// The thumbnail's pixels that the box touches, and `margin_px` more on each side.
GridRect PixelsUnder(const Box& box, int margin_px = 0);

CellMask CellsUnder(const Box& box);

// The smallest box that holds these cells. At least one cell must be set.
Box BoxAround(const CellMask& cells);

// Adds each cell's eight neighbours.
CellMask Dilate(const CellMask& cells);

// The blobs of `cells` that touch `seeds`. A gap of two cells does not divide a blob.
CellMask ConnectedTo(const CellMask& cells, const CellMask& seeds);

// The cells that score over the threshold: those on which a gate fires.
CellMask FiredCells(const CellScores& scores, float threshold = 0);

// The highest score among these cells; minus infinity if there are none.
float MaxScore(const CellScores& scores, const CellMask& cells);

// For each cell, the mean over its pixels and channels of the absolute difference, in levels.
CellScores CellDifferences(const Image& a, const Image& b);

// The absolute difference between two thumbnails, for each channel value in one row.
using RowChanges = std::array<uint8_t, size_t{kThumbnailWidth} * Image::kChannels>;
RowChanges ChangesInRow(const Image& a, const Image& b, int y);

}  // namespace eyelid::vision
