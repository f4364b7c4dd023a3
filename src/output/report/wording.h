#pragma once

#include <fmt/format.h>

#include <array>
#include <string>

#include "pipeline/messages/messages.h"

namespace eyelid::output {

inline std::string Count(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

inline std::string Duration(double seconds) {
  if (seconds < 100) return fmt::format("{:.{}f} s", seconds, seconds < 10 ? 1 : 0);
  if (seconds < 6000) return fmt::format("{:.1f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

// These functions return the names that the JSON outputs use.
inline const char* NameOf(vision::Medium medium) {
  return medium == vision::Medium::kVideo ? "video" : "pictures";
}
inline const char* NameOf(vision::Kind kind) {
  constexpr std::array kNames = {"person", "vehicle", "animal", "other"};
  return kNames.at(static_cast<size_t>(kind));
}
inline const char* NameOf(pipeline::FailOpenReason fail_open) {
  constexpr std::array kNames = {"none",     "untrained", "damaged",
                                 "new_view", "missed",    "falls_short"};
  return kNames.at(static_cast<size_t>(fail_open));
}

}  // namespace eyelid::output
