#include "run/scan/time_window.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <regex>
#include <stdexcept>

namespace eyelid::run {
namespace {

time_t WholeSeconds(Time time) { return std::chrono::floor<std::chrono::seconds>(time).count(); }

// These functions convert a time in this machine's zone to UTC, and back.
Time LocalToUtc(Time local) {
  const time_t reading = WholeSeconds(local);
  tm fields{};
  gmtime_r(&reading, &fields);
  fields.tm_isdst = -1;
  return local + std::chrono::seconds(mktime(&fields) - reading);
}
Time UtcToLocal(Time utc) {
  const time_t reading = WholeSeconds(utc);
  tm fields{};
  localtime_r(&reading, &fields);
  return utc + std::chrono::seconds(fields.tm_gmtoff);
}

}  // namespace

// The whole text must match, so that a time zone or a "pm" is never silently ignored.
std::optional<TimeWindow::Date> TimeWindow::ParseDate(const std::string& text) {
  static const std::regex kForm(R"(\s*(\d{4}[-_:. ]?\d\d[-_:. ]?\d\d))"
                                R"((?:[-_:. T]?(\d\d)([-_:. ]?)(\d\d)(?:\3(\d\d)([.,]\d{1,9})?)?)?)"
                                R"( ?((?:Z|UTC|GMT)?(?:([-+])(1[0-4]|0?\d)(?::?([0-5]\d))?)?)\s*)",
                                std::regex::icase);
  enum Group : uint8_t {
    kDay = 1,
    kHour,
    kSeparator,
    kMinute,
    kSecond,
    kFraction,
    kZone,
    kSign,
    kZoneHours,
    kZoneMinutes
  };
  constexpr size_t kMaxDateLength = 64;  // The matcher recurses once for each character.
  std::smatch match;
  if (text.size() > kMaxDateLength || !std::regex_match(text, match, kForm)) return std::nullopt;
  const auto number = [&](Group group) {
    return match[group].matched ? std::stoi(match[group]) : 0;
  };
  const std::optional<WallClock> clock = FindWallClock(fmt::format(
      "{} {:02}:{:02}:{:02}", match.str(kDay), number(kHour), number(kMinute), number(kSecond)));
  if (!clock) return std::nullopt;
  const Time typed = clock->reading.time_since_epoch();
  if (match.length(kZone) == 0)
    return Date{.as_typed = typed, .local = typed, .utc = LocalToUtc(typed)};
  const Time offset =
      std::chrono::hours(number(kZoneHours)) + std::chrono::minutes(number(kZoneMinutes));
  const Time utc = match[kSign] == "-" ? typed + offset : typed - offset;
  return Date{.as_typed = typed, .local = UtcToLocal(utc), .utc = utc};
}

TimeWindow::Limit TimeWindow::Parse(std::string_view option, const std::string& text,
                                    Time otherwise) {
  if (text.empty()) return otherwise;
  if (const auto offset = ParseOffset(text)) return *offset;
  if (const auto date = ParseDate(text)) return *date;
  throw std::invalid_argument(
      fmt::format(R"({} is "{}"; it must be an offset such as 90 or 1:30, or a time such as )"
                  R"("2024-05-01 18:30" or "2024-05-01 18:30-05:00")",
                  option, text));
}

TimeWindow::TimeWindow(const std::string& from, const std::string& to)
    : from_(Parse("--from", from, Time{})), to_(Parse("--to", to, Time::max())) {
  const std::optional<TimeSpan> span = Within(WallClock{}, &Date::utc);
  if (from_.index() == to_.index() && (!span || span->Length() == Time{})) {
    throw std::invalid_argument(fmt::format(R"(--to is "{}"; it must be later than --from)", to));
  }
}

bool TimeWindow::by_clock() const {
  return std::holds_alternative<Date>(from_) || std::holds_alternative<Date>(to_);
}

std::optional<TimeSpan> TimeWindow::Within(const std::optional<WallClock>& start,
                                           Time Date::* clock) const {
  const auto offset = [&](const Limit& limit) {
    if (const Time* time = std::get_if<Time>(&limit)) return *time;
    if (!start) throw std::runtime_error("it has no date and time for --from or --to to go by");
    return std::get<Date>(limit).*clock - start->reading.time_since_epoch();
  };
  const TimeSpan span{.start = std::max(offset(from_), Time{}), .end = offset(to_)};
  return span.end < span.start ? std::nullopt : std::optional(span);
}

std::optional<TimeSpan> TimeWindow::Within(const video::MediaInfo& file) const {
  std::optional<TimeSpan> all;
  const auto include = [&](Time Date::* clock) {
    const std::optional<TimeSpan> span = Within(file.start, clock);
    if (!span) return;
    all = all ? TimeSpan{std::min(all->start, span->start), std::max(all->end, span->end)} : span;
  };
  const bool utc = file.start && file.start->utc;
  if (utc) include(&Date::utc);
  // A local clock may be in the zone that the user gave, or in this machine's.
  if (!utc || file.start_may_be_local) {
    include(&Date::as_typed);
    include(&Date::local);
  }
  return all;
}

}  // namespace eyelid::run
