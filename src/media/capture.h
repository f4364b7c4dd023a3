#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "core/wall_clock.h"

namespace eyelid {

// When and by what a file was recorded, as far as it says.
struct Capture {
  std::optional<WallClock> time;
  std::string device;  // EXIF's make, model and serial number.
};

// Decodes no picture, so it is quick enough to sort a card by. An unreadable file says nothing.
Capture ReadCapture(const std::filesystem::path& path);

// Whether its content is in a form that cameras and recorders write, whatever it is called.
bool HoldsFootage(const std::filesystem::path& path);

}  // namespace eyelid
