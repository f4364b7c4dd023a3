#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/wall_clock.h"

namespace eyelid::video {

// When and by which device a file was recorded, as far as its metadata and name say.
struct CaptureInfo {
  std::optional<WallClock> time;
  std::string device;  // EXIF's make, model and serial number.
};

// This decodes no picture, so it is quick enough to sort a whole memory card by. The result is
// empty for an unreadable file.
CaptureInfo ReadCaptureInfo(const std::filesystem::path& path);

// Returns whether the file's content is in a format that cameras and recorders write, whatever its
// name.
bool HoldsFootage(const std::filesystem::path& path);

}  // namespace eyelid::video
