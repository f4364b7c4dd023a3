#include "pipeline/camera/background_model.h"

#include <algorithm>

namespace eyelid::pipeline {
namespace {

int WholeCell(int cell, size_t quarter) {
  const int column =
      cell % vision::kCellColumns + static_cast<int>(quarter % 2) * vision::kCellColumns;
  const int row = cell / vision::kCellColumns + static_cast<int>(quarter / 2) * vision::kCellRows;
  return row / 2 * vision::kCellColumns + column / 2;
}

}  // namespace

void BackgroundModel::Fill(vision::View& view, bool first) {
  if (first) {
    ReplaceCells(view, ~vision::CellMask());
    previous_ = view.thumbnail;
    temporal_noise_.ShortenHistory();
  }
  view.background = background_.picture();
  view.temporal_noise = temporal_noise_.levels();
}

void BackgroundModel::Update(const vision::View& view, const vision::CellMask& frozen,
                             bool ordinary) {
  background_.Update(view.thumbnail, frozen);
  if (ordinary) temporal_noise_.Update(view.thumbnail, previous_, frozen);
  previous_ = view.thumbnail;
}

vision::CellMask CellsInQuarter(const vision::CellMask& whole, size_t quarter) {
  vision::CellMask cells;
  for (int cell = 0; cell < vision::kCellCount; ++cell)
    cells[cell] = whole[WholeCell(cell, quarter)];
  return cells;
}

void MergeQuarter(const vision::CellScores& scores, size_t quarter, vision::CellScores& whole) {
  for (int cell = 0; cell < vision::kCellCount; ++cell) {
    float& highest = whole[WholeCell(cell, quarter)];
    highest = std::max(highest, scores[cell]);
  }
}

void CutQuarter(const Image& picture, size_t quarter, Image& thumbnail) {
  const int left = static_cast<int>(quarter % 2) * vision::kThumbnailWidth;
  const int top = static_cast<int>(quarter / 2) * vision::kThumbnailHeight;
  for (int y = 0; y < vision::kThumbnailHeight; ++y) {
    std::copy_n(picture.At(left, top + y), vision::kThumbnailWidth * Image::kChannels,
                thumbnail.At(0, y));
  }
}

}  // namespace eyelid::pipeline
