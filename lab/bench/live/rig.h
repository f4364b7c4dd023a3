#pragma once

// What the benchmarks of live cameras share.

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

#include "run/live_hub/live_service.h"

namespace eyelid::lab {

// What bench/run provides.
struct LiveSetup {
  std::filesystem::path footage;
  std::filesystem::path camera_program;
  std::filesystem::path mosquitto;
};

// Each prints its table, and returns whether it met its targets.
bool MeasureHouse(const LiveSetup& rig);
bool MeasureCold(const LiveSetup& rig);
bool MeasureCamera(const LiveSetup& rig);
bool MeasureFleet(const LiveSetup& rig);
bool MeasureDay(const LiveSetup& rig);

// A file for a camera to play.
struct Feature {
  std::filesystem::path path;
  Time length{};
  std::vector<TimeSpan> visits;  // By the recorded teacher, asked about every frame.
};

// One real camera's half-hour composite, as a small stream. A gate learns from the first half.
class Composite {
 public:
  static constexpr Time kHalf = std::chrono::minutes(15);
  static std::vector<Composite> All(const LiveSetup& rig);

  Composite(const std::filesystem::path& folder, const std::string& clip);

  [[nodiscard]] Feature Cut(TimeSpan part, const std::filesystem::path& destination) const;
  [[nodiscard]] TimeSpan LongestQuiet() const;  // In the second half.
  // Leaves a gate for each camera, as `teacher` would have trained it.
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
// Gives what the first camera has learned to the others.
void ShareGate(const vision::Teacher& teacher, const std::filesystem::path& data,
               const std::vector<std::string>& cameras);

// Of any process.
struct ProcessLoad {
  double cpu_s = 0;
  double resident_mb = 0;
  double peak_mb = 0;
};
ProcessLoad UsageOf(pid_t process);

// Shows what a service logs, on standard error.
void LogToStandardError(const std::string& line);

}  // namespace eyelid::lab
