#include "base/time.h"

#include <fmt/format.h>

#include <charconv>

namespace eyelid::inline base {

std::string FormatOffset(Time time) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(time).count();
  if (seconds < 3600) return fmt::format("{}:{:02}", seconds / 60, seconds % 60);
  return fmt::format("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

std::optional<Time> ParseOffset(std::string_view text) {
  constexpr double kMaxField = 1e8;  // This keeps the sum well within the range of Time.
  double seconds = 0;
  for (int field = 0; field < 3; ++field) {
    const std::string_view digits = text.substr(0, text.find(':'));
    double value = 0;
    const auto [end, error] =
        std::from_chars(digits.begin(), digits.end(), value, std::chars_format::fixed);
    const bool in_range = value >= 0 && value < (field == 0 ? kMaxField : 60);
    if (error != std::errc() || end != digits.end() || !in_range) return std::nullopt;
    seconds = seconds * 60 + value;
    if (digits.size() == text.size()) return FromSeconds(seconds);
    text.remove_prefix(digits.size() + 1);
  }
  return std::nullopt;
}

}  // namespace eyelid::inline base
