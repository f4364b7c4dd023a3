#pragma once

// A gate's maps as LibTorch takes them: [picture][channel][row][column].
// Heavy: include this from .cc files only.

#include <ATen/ATen.h>

#include "vision/train/backbone.h"
#include "vision/train/quantise.h"

namespace eyelid::vision {

inline at::Tensor ToTensor(std::span<const Activations> inputs) {
  const at::Tensor tensor =
      at::empty({std::ssize(inputs), kThumbnailHeight, kThumbnailWidth, kInputChannels});
  auto* target = tensor.data_ptr<float>();
  for (const Activations& input : inputs) {
    for (int y = 0; y < kThumbnailHeight; ++y) {
      target = std::transform(
          input.At(0, y), input.At(kThumbnailWidth, y), target,
          [](uint8_t value) { return static_cast<float>(value - kInputZero) * kInputStep; });
    }
  }
  return tensor.permute({0, 3, 1, 2});
}

// It shares the map's values.
inline at::Tensor AsTensor(BatchMap& map) {
  return at::from_blob(map.At(0, 0), {kBatchSize, map.channels, map.height, map.width},
                       {1, kBatchSize, map.RowStride(), map.PixelStride()});
}

}  // namespace eyelid::vision
