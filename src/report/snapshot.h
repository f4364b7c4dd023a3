#pragma once

#include <span>
#include <string>

#include "core/labels.h"
#include "media/frame.h"

namespace eyelid {

// The frame as a JPEG, at a size for reading, with the boxes drawn and named.
std::string MakeSnapshot(const Frame& frame, std::span<const Detection> boxes,
                         std::span<const Label> labels);

struct Caption {
  Box box;
  std::string text;            // May be empty.
  Kind colour = Kind::kOther;  // As the pages show that kind.
};

// The frame at a size for reading, with those drawn on it.
Image Annotate(const Frame& frame, std::span<const Caption> captions);

}  // namespace eyelid
