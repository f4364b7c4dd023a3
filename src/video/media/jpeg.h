#pragma once

#include <string>
#include <string_view>

#include "video/media/frame.h"

namespace eyelid::video {

// Returns the bytes of a JPEG file. The quantiser is from 2 to 31. At 3 there is no visible loss,
// at about one bit per pixel.
std::string EncodeJpeg(const Image& image, int quantiser = 3);

// Decodes a JPEG that EncodeJpeg made, of up to 1920 pixels a side. Throws std::runtime_error.
Frame DecodeJpeg(std::string_view bytes);

}  // namespace eyelid::video
