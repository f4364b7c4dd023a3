#include "base/wall_clock.h"

#include <fmt/format.h>

#include <array>

namespace eyelid::inline base {
namespace {

namespace chrono = std::chrono;

// An earlier year comes from a clock that was never set, and a later one is some other number.
constexpr int kFirstYear = 1990;
constexpr int kLastYear = 2099;

bool IsDigit(char character) { return character >= '0' && character <= '9'; }

// Parses a date and time at the start of the text, and advances the text past it.
std::optional<WallClock> ConsumeWallClock(std::string_view& text) {
  constexpr std::string_view kSeparators = "-_:. T";
  std::array<int, 6> fields{};
  for (size_t field = 0; field < fields.size(); ++field) {
    if (field > 0 && !text.empty() && kSeparators.find(text[0]) != std::string_view::npos) {
      text.remove_prefix(1);
    }
    for (int digit = 0; digit < (field == 0 ? 4 : 2); ++digit) {
      if (text.empty() || !IsDigit(text[0])) return std::nullopt;
      fields[field] = fields[field] * 10 + (text[0] - '0');
      text.remove_prefix(1);
    }
  }
  const auto [year, month, day, hour, minute, second] = fields;
  const chrono::year_month_day date = chrono::year(year) / month / day;
  if (year < kFirstYear || year > kLastYear || !date.ok() || hour > 23 || minute > 59 ||
      second > 59) {
    return std::nullopt;
  }
  const size_t after_fraction = text.find_first_not_of(".0123456789");
  return WallClock{.reading = chrono::local_days(date) + chrono::hours(hour) +
                              chrono::minutes(minute) + chrono::seconds(second),
                   .utc = after_fraction < text.size() && text[after_fraction] == 'Z'};
}

}  // namespace

std::string FormatWallClock(const WallClock& clock) {
  const auto day = chrono::floor<chrono::days>(clock.reading);
  const chrono::year_month_day date(day);
  const chrono::hh_mm_ss time(chrono::floor<chrono::milliseconds>(clock.reading - day));
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}{}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     time.hours().count(), time.minutes().count(), time.seconds().count(),
                     time.subseconds().count(), clock.utc ? "Z" : "");
}

std::optional<WallClock> FindWallClock(std::string_view text) {
  const auto around = TextAroundWallClocks(text);
  if (!around) return std::nullopt;
  text.remove_prefix(around->first.size());
  return ConsumeWallClock(text);
}

std::optional<std::pair<std::string_view, std::string_view>> TextAroundWallClocks(
    std::string_view text) {
  std::optional<std::pair<std::string_view, std::string_view>> around;
  for (size_t start = 0; start < text.size(); ++start) {
    std::string_view rest = text.substr(start);
    if ((start > 0 && IsDigit(text[start - 1])) || !ConsumeWallClock(rest)) continue;
    // Further digits are fractions of a second.
    while (!rest.empty() && IsDigit(rest[0])) rest.remove_prefix(1);
    around = {around ? around->first : text.substr(0, start), rest};
  }
  return around;
}

}  // namespace eyelid::inline base
