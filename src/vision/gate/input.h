#pragma once

#include "vision/gate/convolution.h"
#include "vision/types/view.h"

namespace eyelid::vision {

// The input channels are the frame's colour (3), its difference from the background (3), the size
// of that difference relative to the pixel's temporal noise, and the temporal noise itself.
inline constexpr int kInputChannels = 8;
// The input value that stands for zero, in the border too.
inline constexpr uint8_t kInputZero = 64;

// The temporal noise of a calm place, which is the sensor noise left in a thumbnail.
inline constexpr int kCalmLevels = 1;

inline Activations BlankInput() {
  return {kThumbnailWidth, kThumbnailHeight, kInputChannels, kInputZero};
}

// The share by which most of the picture has become brighter or darker. A subject does not affect
// it.
float LightChange(const Image& thumbnail, const Image& earlier);

// Returns the earlier image, adjusted to the thumbnail's exposure and white balance.
Image MatchExposure(const Image& earlier, const Image& thumbnail);

// Builds what the network sees, for the camera and for training alike. The background is first
// brought to the frame's exposure and white balance.
void EncodeInput(const View& view, Activations& input);

// The cells that usually change by no more than sensor noise.
CellMask CalmCells(const View& view);

// The cells that are usually calm and now differ clearly from the background, whatever a gate says.
CellMask HighContrastCells(const View& view);

// The cells in which a few pixels differ from the background by far more than they usually change.
CellMask ChangedCells(const Activations& input);

}  // namespace eyelid::vision
