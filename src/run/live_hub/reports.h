#pragma once

#include "pipeline/events/audit.h"
#include "run/live_hub/occupancy.h"
#include "run/protocol/wire_messages.h"

namespace eyelid::run {

// A camera's counts since the hub started, over all of the camera's own restarts.
class CameraStats {
 public:
  // If the hub knew this boot before its own restart, only the counts after the first status are
  // added.
  void OnStatus(const CameraStatus& status, bool known_boot);
  void OnAnswered(const pipeline::Observation& observation);
  void OnReceived(size_t bytes);
  // Counts a frame that the hub dropped. The camera's own drops arrive in its statuses.
  void OnDropped();
  // Sets the numbers of frames that are now waiting for the teacher.
  void SetWaiting(int64_t at_hub, int64_t at_camera);

  [[nodiscard]] const CameraCounts& counts() const { return counts_; }
  [[nodiscard]] int64_t taught() const { return taught_; }
  [[nodiscard]] pipeline::AuditCounts audit() const;
  // These return shares from 0 to 1, or nothing before the first frame. A frame that is waiting or
  // was dropped does not count as saved.
  [[nodiscard]] std::optional<double> CallsSaved() const;
  [[nodiscard]] std::optional<double> BytesSaved() const;

 private:
  CameraCounts counts_;
  CameraCounts last_;  // The counts in the last status.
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

// The current state of one camera.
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
  bool behind = false;  // True if the lag is too long for the hub to know what is in view.
  int64_t events = 0;   // The events confirmed after `since`.
  std::vector<Occupancy::Reading> readings;
  bool readings_known = false;
  std::vector<vision::Zone> zones;
  bool zones_edited = false;
  std::optional<addons::WakeReport> wake;
  // These lists are filled only on request.
  std::vector<TimeSpan> blind_periods;
  std::vector<TimeSpan> sleep_periods;
};

// Returns whether the camera is in a healthy state.
inline bool IsWorking(CameraState state) {
  return state == CameraState::kWatching || state == CameraState::kAsleep;
}

struct HubReport {
  std::string name;
  std::string teacher;
  Time now{};
  std::vector<std::string> find;
  std::vector<std::string> labels;
  std::vector<vision::Label> teacher_labels;  // All of them, whether or not `find` covers them.
  std::vector<std::string> problems;
  // Messages about errors that are over, but have left something behind.
  std::vector<std::string> notices;
  int64_t stored_bytes = 0;
  int64_t limit_bytes = 0;
  double keep_days = 0;
  int64_t refused = 0;
  double teacher_s = 0;
  std::vector<CameraReport> cameras;
};

}  // namespace eyelid::run
