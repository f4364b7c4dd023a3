#pragma once

#include "base/image.h"

namespace eyelid::vision {

// The least size that DETR was trained on. At 320 it misses people.
inline constexpr int kDetrShortSidePx = 480;

// In proportion, unless that would pass the longest side that a DETR knows.
Image WithShortSide(const Image& picture, int short_side_px);
Image Stretched(const Image& picture, int width_px, int height_px);

}  // namespace eyelid::vision
