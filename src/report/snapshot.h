#pragma once

#include <span>
#include <string>

#include "core/labels.h"
#include "media/frame.h"

namespace eyelid {

// The frame as a JPEG, at a size for reading, with the boxes drawn and named.
std::string MakeSnapshot(const Frame& frame, std::span<const Detection> boxes,
                         std::span<const Label> labels);

}  // namespace eyelid
