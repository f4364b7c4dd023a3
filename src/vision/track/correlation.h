#pragma once

#include <optional>
#include <span>

#include "vision/types/thumbnail.h"

namespace eyelid::vision {

// How alike two thumbnails are inside a box: near 1 for the same thing, and near 0 for unrelated
// things. A change of light or a shake of the camera leaves it high. Pixels under the `hidden`
// boxes are left out. Returns nothing if that leaves too few to judge by.
std::optional<float> Correlation(const Image& a, const Image& b, const Box& box,
                                 std::span<const Box> hidden = {});

// Whether two thumbnails show the same place, whatever stands in a part of it.
bool SameView(const Image& a, const Image& b);

// Like SameView, but also true if only the coarse shapes match, since the detail of water and
// leaves is never the same twice.
bool SamePlace(const Image& a, const Image& b);

}  // namespace eyelid::vision
