#pragma once

#include <cstdint>
#include <vector>

#include "core/thumbnail.h"
#include "core/time.h"

namespace eyelid {

// What the camera saw at one moment: all that its gate and its tracker go by.
struct View {
  Time time{};
  Image thumbnail = BlankThumbnail();
  Image background = BlankThumbnail();
  // For each pixel, by how many levels it has lately changed from one frame to the next.
  std::vector<uint8_t> restlessness = std::vector<uint8_t>(kThumbnailPixels);
  Cells fired;  // By the gate.
};

}  // namespace eyelid
