#pragma once

#include <optional>
#include <string>
#include <variant>

#include "core/wall_clock.h"

namespace eyelid {

// The part of the footage between --from and --to.
class Part {
 public:
  // Each is empty, an offset or a date and time. Throws std::invalid_argument.
  Part(const std::string& from, const std::string& to);

  // In a file that starts at `start`; nothing if the part is over by then. Throws
  // std::runtime_error if that needs a clock which the file lacks.
  [[nodiscard]] std::optional<Span> Within(const std::optional<WallClock>& start) const;
  [[nodiscard]] bool by_clock() const;

 private:
  using Limit = std::variant<Time, WallClock>;
  static Limit Parse(std::string_view option, const std::string& text, Time otherwise);

  Limit from_;
  Limit to_;
};

}  // namespace eyelid
