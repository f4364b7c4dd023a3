#pragma once

#include <vector>

#include "vision/gate/input.h"

namespace eyelid::vision {

// A connected part of the view that differs clearly from the background: by a modest amount where
// the view is calm, or elsewhere by far more than wind and water account for. Blobs are found by
// fixed rules, with no learning.
struct Blob {
  CellMask cells;
  float x_px = 0;  // Its centroid in the thumbnail.
  float y_px = 0;
  int area_px = 0;
};

// A walker a twelfth as tall as the view covers about this much of the thumbnail.
inline constexpr int kSubjectAreaPx = 16;
// A change with a smaller area than this is noise.
inline constexpr int kSmallBlobAreaPx = 3;
// Blobs cannot touch, so at most one cell in four starts one.
inline constexpr size_t kMaxBlobs = kCellCount / 4;

// Replaces `blobs` with the view's blobs of at least this area. `input` must be the encoded view.
// It allocates nothing if `blobs` has capacity for kMaxBlobs.
void FindBlobs(const View& view, const Activations& input, int min_area_px,
               std::vector<Blob>& blobs);

// Works like FindBlobs, but finds changes of a few pixels, at down to half the contrast, where the
// view is calm.
void FindSmallBlobs(const View& view, const Activations& input, std::vector<Blob>& small_blobs);

// The cells of a view's blobs of at least this area.
CellMask BlobCells(const View& view, int min_area_px = kSubjectAreaPx);

}  // namespace eyelid::vision
