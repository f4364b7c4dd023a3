#pragma once

#include <string>
#include <string_view>

#include "video/media/frame.h"

namespace eyelid::video {

// The bytes of a JPEG file.
// The quantiser is from 2 to 31. At 3 there is no visible loss, at about a bit a pixel.
std::string EncodeJpeg(const Image& image, int quantiser = 3);

// For one that EncodeJpeg made, of up to 1920 pixels a side. Throws std::runtime_error.
Frame DecodeJpeg(std::string_view bytes);

}  // namespace eyelid::video
