#pragma once

#include <memory>
#include <mutex>

#include "addons/wake/wake_controller.h"
#include "run/live_camera/live_camera_options.h"
#include "transport/mqtt.h"

namespace eyelid::run {

// The connections on which a sleeping camera receives wake signals. Either may be null.
struct WakeInputs {
  std::unique_ptr<transport::Bus> broker;
  std::unique_ptr<transport::Bus> lines;
};
// Opens the connections that the camera's wake options need. Throws, saying what to fix.
WakeInputs ConnectWakeInputs(const LiveCameraConfig& config, const transport::MqttOptions& mqtt);

// Decides when a live camera's source is open and when it sleeps, and switches its power.
class SleepManager {
 public:
  // The config, clock and log must outlive it.
  SleepManager(const LiveCameraConfig& config, WakeInputs inputs, Clock& clock, const Log& log);

  // Call this from one thread, many times a second. Returns a report when there is a new one.
  std::optional<addons::WakeReport> Poll();

  // Waits until the camera is awake, calling `while_asleep` repeatedly. Then runs `work` with a
  // token that stops when the camera is to sleep, or when `stop` does. Any thread may call this.
  void WhenAwake(const std::stop_token& stop, const std::function<void()>& while_asleep,
                 const std::function<void(const std::stop_token&)>& work);
  // Returns whether the power came on so recently that no video is expected yet.
  [[nodiscard]] bool Booting() const;

  // The methods below are for the camera's thread.
  void OnFrame(const pipeline::PresenceState& presence);
  // Reports that there is no video. A late response may still have found a subject.
  void OnNoVideo(bool subject_found);
  // Runs the power-on or power-off command, unless that has already been done.
  void SwitchPower(bool on);

 private:
  const LiveCameraConfig& config_;
  Clock& clock_;
  const Log& log_;
  WakeInputs inputs_;
  addons::WakeController controller_;
  bool wants_power_ = true;
  bool powered_ = false;       // True if the last command was a successful power-on.
  Time power_confirmed_at_{};  // When a power command last ran, or a frame last arrived.

  mutable std::mutex mutex_;
  std::stop_source wake_source_;  // Stopped for as long as the camera is to sleep.
  pipeline::PresenceState presence_;
  std::optional<Time> last_frame_at_;
  std::optional<Time> booting_since_;
  std::string power_error_;
};

}  // namespace eyelid::run
