#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace eyelid::inline base {

// A single-channel 8-bit picture, with no padding between rows.
struct Plane {
  Plane() = default;
  Plane(int width_px, int height_px) { Resize(width_px, height_px); }

  void Resize(int width_px, int height_px) {
    width = width_px;
    height = height_px;
    levels.resize(static_cast<size_t>(width) * height);
  }
  uint8_t* Row(int y) { return levels.data() + static_cast<size_t>(y) * width; }
  [[nodiscard]] const uint8_t* Row(int y) const {
    return levels.data() + static_cast<size_t>(y) * width;
  }

  int width = 0;
  int height = 0;
  std::vector<uint8_t> levels;
};

}  // namespace eyelid::inline base
