#pragma once

#include <cstddef>
#include <cstdint>

namespace eyelid::video {

// One plane of a picture, with a byte for each pixel.
struct PlaneView {
  uint8_t* pixels = nullptr;
  ptrdiff_t stride = 0;
  int width = 0;
  int height = 0;
};

inline constexpr int kMaxDownscaledWidthPx = 8192;

// Each pixel of `small` becomes the mean of two of `large`'s columns, over the rows that it covers.
// So `large` must be at least twice as wide.
void DownscalePlane(const PlaneView& large, const PlaneView& small);

}  // namespace eyelid::video
