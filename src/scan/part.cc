#include "scan/part.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <stdexcept>

namespace eyelid {

namespace {

// Takes a time with no zone to be in this machine's.
WallClock InUtc(const WallClock& local) {
  const time_t reading =
      std::chrono::floor<std::chrono::seconds>(local.reading.time_since_epoch()).count();
  tm fields{};
  gmtime_r(&reading, &fields);
  fields.tm_isdst = -1;
  return {.reading = local.reading + std::chrono::seconds(mktime(&fields) - reading), .utc = true};
}

}  // namespace

Part::Limit Part::Parse(std::string_view option, const std::string& text, Time otherwise) {
  if (text.empty()) return otherwise;
  if (const auto offset = ParseOffset(text)) return *offset;
  for (const char* omitted : {"", ":00", " 00:00:00"}) {
    if (const auto clock = FindWallClock(text + omitted)) return *clock;
  }
  throw std::invalid_argument(fmt::format(
      R"({} is "{}"; it must be an offset such as 90 or 1:30, or a time such as "2024-05-01 18:30")",
      option, text));
}

Part::Part(const std::string& from, const std::string& to)
    : from_(Parse("--from", from, Time{})), to_(Parse("--to", to, Time::max())) {
  const std::optional<Span> span = Within(WallClock{});
  if (from_.index() == to_.index() && (!span || span->Length() == Time{})) {
    throw std::invalid_argument(fmt::format(R"(--to is "{}"; it must be later than --from)", to));
  }
}

bool Part::by_clock() const {
  return std::holds_alternative<WallClock>(from_) || std::holds_alternative<WallClock>(to_);
}

std::optional<Span> Part::Within(const std::optional<WallClock>& start) const {
  const auto offset = [&](const Limit& limit) {
    if (const Time* time = std::get_if<Time>(&limit)) return *time;
    if (!start) throw std::runtime_error("it has no date and time for --from or --to to go by");
    const auto& clock = std::get<WallClock>(limit);
    return (start->utc && !clock.utc ? InUtc(clock) : clock).reading - start->reading;
  };
  const Span span{.start = std::max(offset(from_), Time{}), .end = offset(to_)};
  return span.end < span.start ? std::nullopt : std::optional(span);
}

}  // namespace eyelid
