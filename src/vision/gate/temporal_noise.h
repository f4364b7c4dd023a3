#pragma once

#include <cstdint>
#include <vector>

#include "vision/types/thumbnail.h"

namespace eyelid::vision {

// How much each pixel usually changes between frames. With it, a gate can fire on a faint speck
// against a wall, and still keep quiet about leaves that change far more.
class TemporalNoise {
 public:
  // Takes in the change between two frames, except in the `held` cells, where a subject is.
  void Update(const Image& thumbnail, const Image& previous, const CellMask& held);
  // Lets the next frames count for more: the weather may have changed since the last clip.
  void ShortenHistory();

  // These lag by a few seconds, so that a slow subject cannot hide in the stir that it makes.
  [[nodiscard]] const std::vector<uint8_t>& levels() const { return levels_; }

 private:
  void Snapshot();  // Of the means.
  void Publish();   // Spreads the last snapshot into the levels.

  int frames_remembered_ = 0;
  int64_t frames_ = 0;
  std::vector<float> means_ = std::vector<float>(kThumbnailPixels);
  std::vector<uint8_t> next_levels_ = std::vector<uint8_t>(kThumbnailPixels);
  std::vector<uint8_t> levels_ = std::vector<uint8_t>(kThumbnailPixels);
};

}  // namespace eyelid::vision
