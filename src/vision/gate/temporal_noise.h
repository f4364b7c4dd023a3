#pragma once

#include <cstdint>
#include <vector>

#include "vision/types/thumbnail.h"

namespace eyelid::vision {

// How much each pixel usually changes between frames. With it, a gate can fire on a small, weak
// blob against a wall, and yet ignore leaves that change far more.
class TemporalNoise {
 public:
  // Takes in the change between two frames, except in the `held` cells, where a subject is.
  void Update(const Image& thumbnail, const Image& previous, const CellMask& held);
  // Lets the next frames count for more: the weather may have changed since the last clip.
  void ShortenHistory();

  // The levels lag by a few seconds, so that a slow subject cannot hide in the noise that its own
  // movement adds.
  [[nodiscard]] const std::vector<uint8_t>& levels() const { return levels_; }

 private:
  void Snapshot();  // Copies the means into next_levels_.
  void Publish();   // Dilates the last snapshot into levels_.

  int history_frames_ = 0;
  int64_t frames_ = 0;
  std::vector<float> means_ = std::vector<float>(kThumbnailPixels);
  std::vector<uint8_t> next_levels_ = std::vector<uint8_t>(kThumbnailPixels);
  std::vector<uint8_t> levels_ = std::vector<uint8_t>(kThumbnailPixels);
};

}  // namespace eyelid::vision
