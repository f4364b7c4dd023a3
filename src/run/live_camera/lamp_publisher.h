#pragma once

#include "addons/lamps/lamp_reader.h"
#include "base/clock.h"
#include "base/log.h"
#include "run/live_camera/live_camera_options.h"
#include "transport/mqtt.h"

namespace eyelid::run {

// Reads the lamps in a live camera's video, and reports them to the log and to an MQTT broker.
class LampPublisher {
 public:
  // Opens its own connection to the broker, if there is one. Throws, saying what to fix.
  LampPublisher(const LiveCameraConfig& config, const transport::MqttOptions& mqtt, Log log);

  void Read(const video::Frame& frame);
  // The video has stopped, so no lamp is in view.
  void OnStreamEnd();

  [[nodiscard]] const addons::LampReader& reader() const { return reader_; }

 private:
  void Publish(const std::string& payload);

  std::string camera_;
  addons::LightOptions options_;
  Log log_;
  std::string topic_;
  std::unique_ptr<transport::Bus> bus_;
  addons::LampReader reader_;
  IntervalTimer repeat_{1s};
  std::map<int, std::string> reported_;  // Each lamp's last message, or why it was not read.
};

// Returns null unless the camera is configured to read lamps.
std::unique_ptr<LampPublisher> MakeLampPublisher(const LiveCameraConfig& config,
                                                 const transport::MqttOptions& mqtt,
                                                 const Log& log);

}  // namespace eyelid::run
