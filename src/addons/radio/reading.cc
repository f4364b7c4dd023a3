#include "addons/radio/reading.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "base/text.h"

namespace eyelid::addons {
namespace {

// This window is half the time between the fastest tags' packets.
constexpr Time kDuplicateWindow = 50ms;
// A reading further in the past than this means that the clock has been set back.
constexpr Time kClockSetBack = 10s;

}  // namespace

std::string ReadingCounts::DescribeIgnored() const {
  return fmt::format("{} malformed, {} stale, {} duplicate and {} impossible", malformed, stale,
                     duplicate, impossible);
}

std::map<std::string, int64_t> ReadingCounts::ByName() const {
  return {{"taken", taken},
          {"malformed", malformed},
          {"stale", stale},
          {"duplicate", duplicate},
          {"impossible", impossible}};
}

bool ReadingFilter::Admit(const Reading& reading, ReadingCounts& counts) {
  const auto [last, first] = last_.try_emplace({reading.tag, reading.receiver}, reading);
  const Time gap = reading.time - last->second.time;
  if (gap < Time{} && gap > -kClockSetBack) {
    ++counts.stale;
    return false;
  }
  if (!first && std::chrono::abs(gap) < kDuplicateWindow &&
      reading.rssi_dbm == last->second.rssi_dbm) {
    ++counts.duplicate;
    return false;
  }
  last->second = reading;
  ++counts.taken;
  return true;
}

std::optional<double> ParseNumber(std::string text) {
  constexpr std::string_view kTypesetMinus = "\u2212";
  if (text.starts_with(kTypesetMinus)) text.replace(0, kTypesetMinus.size(), "-");
  if (text.starts_with('+')) text.erase(0, 1);
  std::ranges::replace(text, ',', '.');
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool whole = error == std::errc() && end == text.data() + text.size();
  return whole && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

std::string TrimAndLower(std::string_view text) {
  constexpr std::string_view kSpaces = " \t\r\n";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kSpaces)));
  return LowerCase(std::string(text.substr(0, text.find_last_not_of(kSpaces) + 1)));
}

}  // namespace eyelid::addons
