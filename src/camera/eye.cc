#include "camera/eye.h"

#include <algorithm>

namespace eyelid {
namespace {

int WholeCell(int cell, size_t quarter) {
  const int column = cell % kCellColumns + static_cast<int>(quarter % 2) * kCellColumns;
  const int row = cell / kCellColumns + static_cast<int>(quarter / 2) * kCellRows;
  return row / 2 * kCellColumns + column / 2;
}

}  // namespace

void Eye::Complete(View& view, bool first) {
  if (first) {
    Absorb(view, ~Cells());
    previous_ = view.thumbnail;
    restlessness_.Loosen();
  }
  view.background = background_.picture();
  view.restlessness = restlessness_.levels();
}

void Eye::Learn(const View& view, const Cells& held, bool ordinary) {
  background_.Update(view.thumbnail, held);
  if (ordinary) restlessness_.Update(view.thumbnail, previous_, held);
  previous_ = view.thumbnail;
}

Cells CellsInQuarter(const Cells& whole, size_t quarter) {
  Cells cells;
  for (int cell = 0; cell < kCellCount; ++cell) cells[cell] = whole[WholeCell(cell, quarter)];
  return cells;
}

void MergeQuarter(const CellScores& scores, size_t quarter, CellScores& whole) {
  for (int cell = 0; cell < kCellCount; ++cell) {
    float& highest = whole[WholeCell(cell, quarter)];
    highest = std::max(highest, scores[cell]);
  }
}

void CutQuarter(const Image& picture, size_t quarter, Image& thumbnail) {
  const int left = static_cast<int>(quarter % 2) * kThumbnailWidth;
  const int top = static_cast<int>(quarter / 2) * kThumbnailHeight;
  for (int y = 0; y < kThumbnailHeight; ++y) {
    std::copy_n(picture.At(left, top + y), kThumbnailWidth * Image::kChannels, thumbnail.At(0, y));
  }
}

}  // namespace eyelid
