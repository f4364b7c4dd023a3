#pragma once

#include "video/bitstream/h264_headers.h"

namespace eyelid::video {

// Reads a slice's macroblocks without predicting or drawing any, and returns the number of the
// next. Throws Unreadable.
//
// What a frame adds to a macroblock's prediction is a stroke. Its strength is the root mean square,
// in levels out of 255, of the means of its blocks of 4x4 pixels. `strongest` has one for each of
// the frame's macroblocks, and is raised wherever this slice's is stronger.
int ReadResidualEnergy(const Slice& slice, std::span<float> strongest);

}  // namespace eyelid::video
