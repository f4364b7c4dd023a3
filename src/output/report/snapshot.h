#pragma once

#include <span>
#include <string>

#include "pipeline/events/event.h"
#include "video/media/frame.h"
#include "vision/types/labels.h"

namespace eyelid::output {

// Returns the frame as a JPEG, at a readable size, with the boxes drawn and labelled.
std::string MakeSnapshot(const video::Frame& frame, std::span<const pipeline::LabelledBox> boxes);

struct Caption {
  Box box;
  std::string text;                            // May be empty.
  vision::Kind colour = vision::Kind::kOther;  // The kind whose colour the box takes.
};

// Returns the frame at a readable size, with the captions and their boxes drawn on it.
Image Annotate(const video::Frame& frame, std::span<const Caption> captions);

}  // namespace eyelid::output
