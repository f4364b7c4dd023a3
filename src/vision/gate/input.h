#pragma once

#include "vision/gate/convolution.h"
#include "vision/types/view.h"

namespace eyelid::vision {

// The frame's colour (3), its difference from the background (3), the size of that difference
// against the pixel's restlessness, and the restlessness itself.
inline constexpr int kInputChannels = 8;
// The input value that stands for zero, in the border too.
inline constexpr uint8_t kInputZero = 64;

// The restlessness of a calm place: sensor noise, once a frame is shrunk.
inline constexpr int kCalmLevels = 1;

inline Activations BlankInput() {
  return {kThumbnailWidth, kThumbnailHeight, kInputChannels, kInputZero};
}

// By what share most of the picture has become brighter or darker. A subject does not count.
float LightChange(const Image& thumbnail, const Image& earlier);

// An earlier picture, brought to the frame's exposure and white balance.
Image MatchExposure(const Image& earlier, const Image& thumbnail);

// Builds what the network sees, for the camera and for training alike. The background is first
// brought to the frame's exposure and white balance.
void EncodeInput(const View& view, Activations& input);

// The cells that usually change by no more than sensor noise.
CellMask CalmCells(const View& view);

// The cells that are usually calm and now differ plainly from the background, whatever a gate says.
CellMask HighContrastCells(const View& view);

// The cells in which a few pixels differ from the background by far more than they usually change.
CellMask ChangedCells(const Activations& input);

}  // namespace eyelid::vision
