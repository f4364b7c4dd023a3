#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace eyelid::inline base {

// An upright RGB picture, with no padding between rows.
struct Image {
  static constexpr int kChannels = 3;
  static constexpr int kGreen = 1;  // The channel that carries most of the brightness.

  Image() = default;
  Image(int width_px, int height_px, uint8_t level = 0)
      : width(width_px),
        height(height_px),
        pixels(static_cast<size_t>(width_px) * height_px * kChannels, level) {}

  uint8_t* At(int x, int y) { return pixels.data() + Offset(x, y); }
  [[nodiscard]] const uint8_t* At(int x, int y) const { return pixels.data() + Offset(x, y); }
  [[nodiscard]] size_t Offset(int x, int y) const {
    return (static_cast<size_t>(y) * width + x) * kChannels;
  }

  int width = 0;
  int height = 0;
  std::vector<uint8_t> pixels;
};

}  // namespace eyelid::inline base
