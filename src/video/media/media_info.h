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
  Time duration{};                  // Zero if it is not stated.
  std::optional<Time> first_stamp;  // On the recorder's own count, which may run on through files.
  std::optional<WallClock> start;   // From EXIF, else the name, else the container.
  // A container's date is meant to be UTC and is marked so, but many cameras write local time.
  bool start_may_be_local = false;
};

}  // namespace eyelid::video
