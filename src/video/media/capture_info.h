#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/wall_clock.h"

namespace eyelid::video {

// When and by what a file was recorded, as far as it says.
struct CaptureInfo {
  std::optional<WallClock> time;
  std::string device;  // EXIF's make, model and serial number.
};

// Decodes no picture, so it is quick enough to sort a card by. An unreadable file says nothing.
CaptureInfo ReadCaptureInfo(const std::filesystem::path& path);

// Whether its content is in a form that cameras and recorders write, whatever it is called.
bool HoldsFootage(const std::filesystem::path& path);

}  // namespace eyelid::video
