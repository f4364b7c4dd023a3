#pragma once

#include <filesystem>
#include <optional>

#include "base/wall_clock.h"

namespace eyelid::video {

// Frigate keeps its recordings as YYYY-MM-DD/HH/CAMERA/MM.SS.mp4, in UTC.
inline std::optional<WallClock> FrigateClock(const std::filesystem::path& file) {
  const std::string name = file.stem();
  if (name.size() != std::string_view("MM.SS").size() || name[2] != '.') return std::nullopt;
  const std::filesystem::path hour = file.parent_path().parent_path();
  const std::string text =
      hour.parent_path().filename().string() + ' ' + hour.filename().string() + ':' + name + 'Z';
  return text.size() == std::string_view("YYYY-MM-DD HH:MM.SSZ").size() ? FindWallClock(text)
                                                                        : std::nullopt;
}

}  // namespace eyelid::video
