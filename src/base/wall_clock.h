#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/time.h"

namespace eyelid::inline base {

// A date and time as a camera wrote it. It is never converted between zones, since most cameras
// do not say which they are in.
struct WallClock {
  std::chrono::local_time<Time> reading;
  bool utc = false;

  WallClock operator+(Time offset) const { return {.reading = reading + offset, .utc = utc}; }
};

// Formats as ISO 8601, to the millisecond, ending in Z if the clock is known to be UTC.
std::string FormatWallClock(const WallClock& clock);

// Formats a live time, which counts from 1970 in UTC, as ISO 8601.
inline std::string FormatUtc(Time time) {
  return FormatWallClock({.reading = std::chrono::local_time<Time>(time), .utc = true});
}

// Finds a year-first date and time anywhere in the text, as in "2024:05:01 10:00:00",
// "2024-05-01T10:00:00.5Z" or "ch1_20240501100000.mp4".
std::optional<WallClock> FindWallClock(std::string_view text);

// Returns the text before the first date and time and the text after the last, or nullopt if there
// is no date and time.
std::optional<std::pair<std::string_view, std::string_view>> TextAroundWallClocks(
    std::string_view text);

}  // namespace eyelid::inline base
