#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/time.h"

namespace eyelid::lab {

// An encoding like a camera's: 30 frames a second, a keyframe every two seconds and no B-frames.
struct Encoding {
  std::string name;
  std::string size;
  std::string bit_rate;
  std::vector<std::string> codec;
};

// The first encoding is 1080p in H.264.
std::vector<Encoding> Encodings();

// A composite of the room clip, which repeats its empty seconds with some of its visits between.
struct LongVideo {
  std::filesystem::path video;
  std::filesystem::path teacher;  // The file of recorded detections.
  std::vector<TimeSpan> visits;   // Each span holds one visit, with a few seconds to spare.
  Time length{};
};

struct Recordings {
  LongVideo day;
  LongVideo warm_up;  // A shorter video with other visits, for training a gate.
};

// Makes the composites in `folder`, which must hold the room clip. Existing videos are reused.
Recordings Record(const std::filesystem::path& folder, const Encoding& encoding);

}  // namespace eyelid::lab
