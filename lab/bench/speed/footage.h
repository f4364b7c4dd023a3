#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/time.h"

namespace eyelid::lab {

// As a camera might record: 30 frames a second, a keyframe every two seconds and no B-frames.
struct Encoding {
  std::string name;
  std::string size;
  std::string bit_rate;
  std::vector<std::string> codec;
};

// 1080p in H.264 comes first.
std::vector<Encoding> Encodings();

// A composite of the room clip: its empty seconds over and over, with some of its visits between.
struct LongVideo {
  std::filesystem::path video;
  std::filesystem::path teacher;  // Recorded.
  std::vector<TimeSpan> visits;   // Each holds one, with a few seconds to spare.
  Time length{};
};

struct Recordings {
  LongVideo day;
  LongVideo lesson;  // Shorter, and with other visits.
};

// `folder` holds the room clip. What is already there is not made again.
Recordings Record(const std::filesystem::path& folder, const Encoding& encoding);

}  // namespace eyelid::lab
