#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/time.h"
#include "vision/types/thumbnail.h"

namespace eyelid::vision {

// Each medium has its own gate, because pictures have no motion and no steady background.
enum class Medium : uint8_t { kVideo, kPictures };

// Where subjects are tiny, the gate also looks at each quarter of the frame, at twice the scale.
inline constexpr std::array<Box, 4> kQuarters = {
    {{0, 0, 0.5F, 0.5F}, {0.5F, 0, 0.5F, 0.5F}, {0, 0.5F, 0.5F, 0.5F}, {0.5F, 0.5F, 0.5F, 0.5F}}};

// What the camera saw at one moment. It is all the image data that the gate and the tracker use.
struct View {
  Time time{};
  Image thumbnail = BlankThumbnail();
  Image background = BlankThumbnail();
  // For each pixel, by how many levels it has lately changed from one frame to the next.
  std::vector<uint8_t> temporal_noise = std::vector<uint8_t>(kThumbnailPixels);
  CellMask fired;  // The cells on which the gate fired.
};

}  // namespace eyelid::vision
