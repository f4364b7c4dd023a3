#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace eyelid::inline base {

using std::chrono_literals::operator""ms;
using std::chrono_literals::operator""s;

// A time measured from the start of a file, or from 1970 for a live camera. It is always passed in,
// never read from a clock.
using Time = std::chrono::microseconds;

struct TimeSpan {
  Time start{};
  Time end{};

  [[nodiscard]] Time Length() const { return end - start; }
  [[nodiscard]] bool Overlaps(const TimeSpan& other) const {
    return start <= other.end && other.start <= end;
  }
  bool operator==(const TimeSpan&) const = default;
};

inline double Seconds(Time time) { return std::chrono::duration<double>(time).count(); }
inline Time FromSeconds(double seconds) {
  return std::chrono::round<Time>(std::chrono::duration<double>(seconds));
}

// Formats a time as "1:05", or as "2:01:05" if it is an hour or more.
std::string FormatOffset(Time time);

// Reads "90", "1:30.5" or "1:02:03".
std::optional<Time> ParseOffset(std::string_view text);

// Adds the real time that passes in its scope to a total.
class Stopwatch {
 public:
  explicit Stopwatch(double& total_s) : total_s_(total_s) {}
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;
  ~Stopwatch() { total_s_ += std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  double& total_s_;
  Clock::time_point start_ = Clock::now();
};

}  // namespace eyelid::inline base
