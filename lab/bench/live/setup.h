#pragma once

// Helpers that the benchmarks of live cameras share.

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

#include "run/live_hub/live_service.h"

namespace eyelid::lab {

// The paths that the script bench/run provides.
struct LiveSetup {
  std::filesystem::path footage;
  std::filesystem::path camera_program;
  std::filesystem::path mosquitto;
};

// Each of these prints its table, and returns whether it met its targets.
bool MeasureHouse(const LiveSetup& setup);
bool MeasureCold(const LiveSetup& setup);
bool MeasureCamera(const LiveSetup& setup);
bool MeasureFleet(const LiveSetup& setup);
bool MeasureDay(const LiveSetup& setup);

// A video file for a live camera to play.
struct VideoFeed {
  std::filesystem::path path;
  Time length{};
  std::vector<TimeSpan> visits;  // The visits that the recorded teacher finds, given every frame.
};

// A half-hour composite of one real camera's footage, as a low-resolution stream. A gate learns
// from the first half.
class Composite {
 public:
  static constexpr Time kHalf = std::chrono::minutes(15);
  static std::vector<Composite> All(const LiveSetup& setup);

  Composite(const std::filesystem::path& folder, const std::string& clip);

  [[nodiscard]] VideoFeed Cut(TimeSpan part, const std::filesystem::path& destination) const;
  // Returns the longest span of the second half that has no visit.
  [[nodiscard]] TimeSpan LongestQuiet() const;
  // Stores a gate in `data` for each camera, as `teacher` would have trained it.
  void Warm(const vision::Teacher& teacher, const std::filesystem::path& data,
            const std::vector<std::string>& cameras) const;
  [[nodiscard]] const std::string& clip() const { return clip_; }

 private:
  std::filesystem::path stream_;
  std::string clip_;
  run::ScanOptions options_;
  std::vector<TimeSpan> visits_;
};

std::vector<TimeSpan> VisitsIn(const run::ScanOptions& recorded_clip);
// Copies the first camera's learned gate to the other cameras.
void ShareGate(const vision::Teacher& teacher, const std::filesystem::path& data,
               const std::vector<std::string>& cameras);

// The processor time and memory that a running process has used.
struct ProcessLoad {
  double cpu_s = 0;
  double resident_mb = 0;
  double peak_mb = 0;
};
ProcessLoad UsageOf(pid_t process);

// Prints a line of a service's log on standard error.
void LogToStandardError(const std::string& line);

}  // namespace eyelid::lab
