#pragma once

#include <optional>

#include "base/time.h"
#include "base/wall_clock.h"

namespace eyelid::video {

// What a file says about itself. Only time stamps are trusted for timing.
struct MediaInfo {
  bool is_picture = false;
  bool has_time_stamps = true;
  double frame_rate = 0;
  Time duration{};  // The duration, or zero if it is not stated.
  // The first time stamp on the recorder's own time line, which may continue across files.
  std::optional<Time> first_stamp;
  // The start time, from EXIF, or else the file's name, or else the container.
  std::optional<WallClock> start;
  // A container's date is meant to be UTC and is marked so, but many cameras write local time.
  bool start_may_be_local = false;
};

}  // namespace eyelid::video
