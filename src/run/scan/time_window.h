#pragma once

#include <optional>
#include <string>
#include <variant>

#include "video/media/media_info.h"

namespace eyelid::run {

// The part of the footage between --from and --to.
class TimeWindow {
 public:
  // Each argument is empty, an offset, or a date and time. Throws std::invalid_argument.
  TimeWindow(const std::string& from, const std::string& to);

  // Returns the window in this file's media time, or nothing if it ends before the file starts.
  // Where the file's time zone is uncertain, the span covers each reading of its clock. Throws
  // std::runtime_error if the window needs a clock which the file lacks.
  [[nodiscard]] std::optional<TimeSpan> Within(const video::MediaInfo& file) const;
  [[nodiscard]] bool by_clock() const;

 private:
  // A date and time that the user gave, as each kind of clock would show it.
  struct Date {
    Time as_typed{};
    Time local{};  // In this machine's zone.
    Time utc{};
  };
  using Limit = std::variant<Time, Date>;

  static std::optional<Date> ParseDate(const std::string& text);
  static Limit Parse(std::string_view option, const std::string& text, Time otherwise);
  // Returns the window in a file that starts at `start`, as read on one kind of clock.
  [[nodiscard]] std::optional<TimeSpan> Within(const std::optional<WallClock>& start,
                                               Time Date::* clock) const;

  Limit from_;
  Limit to_;
};

}  // namespace eyelid::run
