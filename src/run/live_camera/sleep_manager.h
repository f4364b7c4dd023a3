#pragma once

#include <memory>
#include <mutex>

#include "addons/wake/wake_controller.h"
#include "run/live_camera/live_camera_options.h"
#include "transport/mqtt.h"

namespace eyelid::run {

// A sleeping camera's own connections. Either may be null.
struct WakeInputs {
  std::unique_ptr<transport::Bus> broker;
  std::unique_ptr<transport::Bus> lines;
};
// Those that the plan needs. Throws, saying what to fix.
WakeInputs ConnectWakeInputs(const LiveCameraConfig& plan, const transport::MqttOptions& mqtt);

// The first stage of a live camera: it says when the source is to be open, and switches its power.
class SleepManager {
 public:
  // All but the inputs must outlive it.
  SleepManager(const LiveCameraConfig& plan, WakeInputs inputs, Clock& clock, const Log& log);

  // For one thread, many times a second. Returns a report when there is a new one.
  std::optional<addons::WakeReport> Poll();

  // For any thread. Once the camera is awake, runs `work` with a token that stops when it is to
  // sleep, or when `stop` does. `meanwhile` is called now and then until that.
  void WhenAwake(const std::stop_token& stop, const std::function<void()>& meanwhile,
                 const std::function<void(const std::stop_token&)>& work);
  // Whether its power came on so lately that no video is to be expected yet.
  [[nodiscard]] bool Booting() const;

  // For the camera's thread.
  void OnFrame(const pipeline::PresenceState& presence);
  // With no video. A late answer may still have found someone.
  void OnNoVideo(bool subject_found);
  // Runs the command, unless that has been done.
  void SwitchPower(bool on);

 private:
  const LiveCameraConfig& plan_;
  Clock& clock_;
  const Log& log_;
  WakeInputs inputs_;
  addons::WakeController controller_;
  bool wants_power_ = true;
  bool powered_ = false;  // By its own command.
  Time proved_{};         // When that last ran, or a frame last came.

  mutable std::mutex mutex_;
  std::stop_source waking_;  // It has been stopped while the camera is to sleep.
  pipeline::PresenceState presence_;
  std::optional<Time> framed_at_;
  std::optional<Time> booting_since_;
  std::string power_trouble_;
};

}  // namespace eyelid::run
