#pragma once

#include <cstdint>
#include <istream>
#include <map>
#include <string>
#include <vector>

#include "vision/types/labels.h"

namespace eyelid::vision {

struct RecordedFile {
  std::string path;     // With forward slashes.
  std::string failure;  // Why the detector has nothing to say about it, if so.
  bool is_video = false;
  // Each label is listed in its best frame only, so a frame with no box may not have been empty.
  bool representative = false;
  double frame_rate = 0;                             // Zero or less if it is not known.
  std::map<int64_t, std::vector<Detection>> frames;  // Every frame that was looked at.
};

// What some detector said about some files.
struct Recording {
  std::string detector;
  std::vector<Label> labels;
  std::vector<RecordedFile> files;
};

// Reads MegaDetector results or COCO annotations. Throws std::runtime_error, saying where it
// went wrong.
Recording ParseRecording(std::istream& json);

}  // namespace eyelid::vision
