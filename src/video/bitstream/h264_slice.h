#pragma once

#include "video/bitstream/h264_headers.h"

namespace eyelid::video {

// Parses a slice's macroblocks without reconstructing any pixels, and returns the number of the
// macroblock after its last. Throws BitstreamError.
//
// The residual is what a frame adds to a macroblock's prediction. Its energy is the root mean
// square, in levels out of 255, of the means of its blocks of 4x4 pixels. `peaks` has an entry for
// each of the frame's macroblocks, and is raised wherever this slice's energy is higher.
int ReadResidualEnergy(const Slice& slice, std::span<float> peaks);

}  // namespace eyelid::video
