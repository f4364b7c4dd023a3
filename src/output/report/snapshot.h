#pragma once

#include <span>
#include <string>

#include "video/media/frame.h"
#include "vision/types/labels.h"

namespace eyelid::output {

// The frame as a JPEG, at a size for reading, with the boxes drawn and named.
std::string MakeSnapshot(const video::Frame& frame, std::span<const vision::Detection> boxes,
                         std::span<const vision::Label> labels);

struct Caption {
  Box box;
  std::string text;                            // May be empty.
  vision::Kind colour = vision::Kind::kOther;  // As the pages show that kind.
};

// The frame at a size for reading, with those drawn on it.
Image Annotate(const video::Frame& frame, std::span<const Caption> captions);

}  // namespace eyelid::output
