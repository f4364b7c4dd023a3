#include "vision/types/thumbnail.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <span>

namespace eyelid::vision {
namespace {

GridRect Touched(const Box& box, int columns, int rows, int margin) {
  const auto line = [](float position, int count) {
    return static_cast<int>(std::clamp(position, 0.0F, static_cast<float>(count)));
  };
  const auto across = static_cast<float>(columns);
  const auto column_sums = static_cast<float>(rows);
  const auto extra = static_cast<float>(margin);
  return {.left = line(std::floor(box.x * across) - extra, columns),
          .top = line(std::floor(box.y * column_sums) - extra, rows),
          .right = line(std::ceil(box.Right() * across) + extra, columns),
          .bottom = line(std::ceil(box.Bottom() * column_sums) + extra, rows)};
}

}  // namespace

GridRect PixelsUnder(const Box& box, int margin_px) {
  return Touched(box, kThumbnailWidth, kThumbnailHeight, margin_px);
}

CellMask CellsUnder(const Box& box) {
  const GridRect rect = Touched(box, kCellColumns, kCellRows, 0);
  CellMask cells;
  for (int row = rect.top; row < rect.bottom; ++row) {
    for (int column = rect.left; column < rect.right; ++column)
      cells.set(row * kCellColumns + column);
  }
  return cells;
}

Box BoxAround(const CellMask& cells) {
  std::optional<Box> bounds;
  for (int cell = 0; cell < kCellCount; ++cell) {
    if (!cells[cell]) continue;
    const auto [row, column] = std::div(cell, kCellColumns);
    const Box box{static_cast<float>(column) / kCellColumns, static_cast<float>(row) / kCellRows,
                  1.0F / kCellColumns, 1.0F / kCellRows};
    bounds = BoundingBox(bounds.value_or(box), box);
  }
  return bounds.value();
}

CellMask Dilate(const CellMask& cells) {
  static const CellMask kFirstColumn = CellsUnder({0, 0, 0.5F / kCellColumns, 1});
  const CellMask across = cells | (cells << 1 & ~kFirstColumn) | (cells & ~kFirstColumn) >> 1;
  return across | across << kCellColumns | across >> kCellColumns;
}

CellMask ConnectedTo(const CellMask& cells, const CellMask& seeds) {
  const CellMask bridged = Dilate(cells);
  CellMask reached = Dilate(seeds) & bridged;
  for (CellMask before; before != reached;) {
    before = reached;
    reached = Dilate(reached) & bridged;
  }
  return reached & cells;
}

CellMask FiredCells(const CellScores& scores, float threshold) {
  CellMask cells;
  for (int cell = 0; cell < kCellCount; ++cell) cells[cell] = scores[cell] > threshold;
  return cells;
}

float MaxScore(const CellScores& scores, const CellMask& cells) {
  float highest = -INFINITY;
  for (int cell = 0; cell < kCellCount; ++cell) {
    if (cells[cell]) highest = std::max(highest, scores[cell]);
  }
  return highest;
}

RowChanges ChangesInRow(const Image& a, const Image& b, int y) {
  RowChanges changes;
  const uint8_t* first = a.At(0, y);
  std::transform(first, first + changes.size(), b.At(0, y), changes.begin(),
                 [](int one, int other) { return std::abs(one - other); });
  return changes;
}

CellScores CellDifferences(const Image& a, const Image& b) {
  constexpr int kRun = kCellPx * Image::kChannels;
  CellScores differences{};
  for (int row = 0; row < kCellRows; ++row) {
    // Whole rows are summed first, because the compiler vectorises that.
    std::array<uint16_t, size_t{kCellColumns} * kRun> column_sums{};
    for (int y = row * kCellPx; y < (row + 1) * kCellPx; ++y) {
      const RowChanges changes = ChangesInRow(a, b, y);
      for (size_t i = 0; i < column_sums.size(); ++i) column_sums[i] += changes[i];
    }
    for (size_t column = 0; column < kCellColumns; ++column) {
      const auto run = std::span(column_sums).subspan(column * kRun, kRun);
      differences[size_t{kCellColumns} * row + column] =
          static_cast<float>(std::accumulate(run.begin(), run.end(), 0)) / (kRun * kCellPx);
    }
  }
  return differences;
}

}  // namespace eyelid::vision
