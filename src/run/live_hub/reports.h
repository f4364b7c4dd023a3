#pragma once

#include "pipeline/events/audit.h"
#include "run/live_hub/occupancy.h"
#include "run/protocol/wire_messages.h"

namespace eyelid::run {

// A camera's counts since the hub started, over all of the camera's own restarts.
class CameraStats {
 public:
  // Of a boot that the hub knew before it started, only what is new counts.
  void OnStatus(const CameraStatus& status, bool known_boot);
  void OnAnswered(const pipeline::Observation& observation);
  void OnReceived(size_t bytes);
  // By the hub. Statuses bring the camera's own drops.
  void OnDropped();
  // The frames that wait for the teacher just now.
  void SetWaiting(int64_t at_hub, int64_t at_camera);

  [[nodiscard]] const CameraCounts& counts() const { return counts_; }
  [[nodiscard]] int64_t taught() const { return taught_; }
  [[nodiscard]] pipeline::AuditCounts audit() const;
  // As shares. Nothing before the first frame. A frame that waits or was dropped is no saving.
  [[nodiscard]] std::optional<double> CallsSaved() const;
  [[nodiscard]] std::optional<double> BytesSaved() const;

 private:
  CameraCounts counts_;
  CameraCounts last_;  // In the last status.
  std::optional<int64_t> boot_;
  int64_t taught_ = 0;
  int64_t received_ = 0;
  int64_t received_bytes_ = 0;
  int64_t dropped_at_hub_ = 0;
  int64_t waiting_at_hub_ = 0;
  int64_t waiting_at_camera_ = 0;
  int64_t checked_ = 0;
  int64_t occupied_ = 0;
};

// How things stand with one camera.
struct CameraReport {
  std::string name;
  std::string id;
  std::string source;
  bool remote = false;
  CameraState state = CameraState::kOffline;
  std::string error;
  pipeline::GateMode mode = pipeline::GateMode::kLearned;
  pipeline::FailOpenReason fail_open = pipeline::FailOpenReason::kUntrained;
  int gates_trained = 0;
  Time since{};
  Time first_seen{};
  CameraStats stats;
  int64_t waiting = 0;
  Time lag{};
  bool behind = false;  // The lag is too long for the hub to know what is in view.
  int64_t events = 0;   // Confirmed since then.
  std::vector<Occupancy::Reading> readings;
  bool readings_known = false;
  std::vector<vision::Zone> zones;
  bool zones_edited = false;
  std::optional<addons::WakeReport> wake;
  // Where they are asked for.
  std::vector<TimeSpan> blind_periods;
  std::vector<TimeSpan> sleep_periods;
};

// As it is meant to be.
inline bool IsWorking(CameraState state) {
  return state == CameraState::kWatching || state == CameraState::kAsleep;
}

struct HubReport {
  std::string name;
  std::string teacher;
  Time now{};
  std::vector<std::string> find;
  std::vector<std::string> labels;
  std::vector<std::string> problems;
  std::vector<std::string> notices;  // About trouble that is over, but has left something behind.
  int64_t stored_bytes = 0;
  int64_t limit_bytes = 0;
  double keep_days = 0;
  int64_t refused = 0;
  double teacher_s = 0;
  std::vector<CameraReport> cameras;
};

}  // namespace eyelid::run
