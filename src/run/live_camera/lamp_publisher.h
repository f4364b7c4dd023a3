#pragma once

#include "addons/lamps/lamp_reader.h"
#include "base/clock.h"
#include "base/log.h"
#include "run/live_camera/live_camera_options.h"
#include "transport/mqtt.h"

namespace eyelid::run {

// Reads the lamps in a live camera's video, and tells the log and a broker of them.
class LampPublisher {
 public:
  // It has a connection of its own, unless there is no broker. Throws, saying what to fix.
  LampPublisher(const LiveCameraConfig& plan, const transport::MqttOptions& mqtt, Log log);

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
  std::map<int, std::string> told_;  // By lamp, what it last sent, or why it was not read.
};

// Null unless the plan has lamps.
std::unique_ptr<LampPublisher> MakeLampPublisher(const LiveCameraConfig& plan,
                                                 const transport::MqttOptions& mqtt,
                                                 const Log& log);

}  // namespace eyelid::run
