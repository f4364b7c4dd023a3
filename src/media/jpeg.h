#pragma once

#include <string>

#include "core/image.h"

namespace eyelid {

// The bytes of a JPEG file.
std::string EncodeJpeg(const Image& image);

}  // namespace eyelid
