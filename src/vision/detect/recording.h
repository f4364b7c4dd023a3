#pragma once

#include <cstdint>
#include <istream>
#include <map>
#include <string>
#include <vector>

#include "vision/types/labels.h"

namespace eyelid::vision {

struct RecordedFile {
  std::string path;     // The path, with forward slashes.
  std::string failure;  // Why the detector failed on this file, or empty if it did not.
  bool is_video = false;
  // Each label is listed in its best frame only, so a frame with no box may not have been empty.
  bool representative = false;
  double frame_rate = 0;                             // The rate is zero or less if it is not known.
  std::map<int64_t, std::vector<Detection>> frames;  // Every frame that the detector processed.
};

// One detector's saved results for a set of files.
struct Recording {
  std::string detector;
  std::vector<Label> labels;
  std::vector<RecordedFile> files;
};

// Reads MegaDetector results or COCO annotations. Throws std::runtime_error, saying where it
// went wrong.
Recording ParseRecording(std::istream& json);

}  // namespace eyelid::vision
