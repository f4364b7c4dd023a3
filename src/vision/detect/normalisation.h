#pragma once

#include <array>
#include <vector>

#include "base/image.h"

namespace eyelid::vision {

// How a model takes its pixels: each level becomes (level / 255 - mean) / deviation.
struct Normalisation {
  using Channels = std::array<float, Image::kChannels>;

  Channels mean = {0, 0, 0};
  Channels deviation = {1, 1, 1};
  bool blue_first = false;
};

inline constexpr Normalisation kImageNet = {{0.485F, 0.456F, 0.406F}, {0.229F, 0.224F, 0.225F}};
// This leaves the levels as they are, from 0 to 255.
inline constexpr Normalisation kRawLevels = {
    .deviation = {1.0F / UINT8_MAX, 1.0F / UINT8_MAX, 1.0F / UINT8_MAX}};
static_assert(UINT8_MAX * kRawLevels.deviation[0] == 1);

// Returns the values channel by channel if `planar`, and otherwise pixel by pixel.
std::vector<float> NormalisedPixels(const Image& image, const Normalisation& normalisation,
                                    bool planar);

}  // namespace eyelid::vision
