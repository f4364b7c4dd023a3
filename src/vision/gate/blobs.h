#pragma once

#include <vector>

#include "vision/gate/input.h"

namespace eyelid::vision {

// A connected part of the view that differs plainly from the background: clearly where the view is
// calm, or elsewhere by far more than wind and water account for. Nothing about it is learned.
struct Blob {
  CellMask cells;
  float x_px = 0;  // Its centroid in the thumbnail.
  float y_px = 0;
  int area_px = 0;
};

// A walker a twelfth as tall as the view covers about this much of the thumbnail.
inline constexpr int kSubjectAreaPx = 16;
// Anything smaller is noise.
inline constexpr int kSmallBlobAreaPx = 3;
// Blobs cannot touch, so at most one cell in four starts one.
inline constexpr size_t kMaxBlobs = kCellCount / 4;

// Replaces `blobs` with those of at least this area. `input` is the view's, encoded. It allocates
// nothing if there is room for kMostBlobs.
void FindBlobs(const View& view, const Activations& input, int min_area_px,
               std::vector<Blob>& blobs);

// The same for specks: changes of a few pixels, down to half the contrast, where the view is calm.
void FindSmallBlobs(const View& view, const Activations& input, std::vector<Blob>& specks);

// The cells of a view's blobs of at least this area.
CellMask BlobCells(const View& view, int min_area_px = kSubjectAreaPx);

}  // namespace eyelid::vision
