#pragma once

#include "base/image.h"

namespace eyelid::vision {

// This is the smallest size that DETR was trained on. At 320 it misses people.
inline constexpr int kDetrShortSidePx = 480;

// Resizes in proportion to this short side, or to less if the long side would exceed DETR's
// maximum.
Image WithShortSide(const Image& picture, int short_side_px);
Image Stretched(const Image& picture, int width_px, int height_px);

}  // namespace eyelid::vision
