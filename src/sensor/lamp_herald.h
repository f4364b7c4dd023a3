#pragma once

#include "core/clock.h"
#include "core/log.h"
#include "light/lamp_reader.h"
#include "sensor/sensor_options.h"
#include "wire/mqtt.h"

namespace eyelid {

// Reads the lamps in a live camera's video, and tells the log and a broker of them.
class LampHerald {
 public:
  // It has a connection of its own, unless there is no broker. Throws, saying what to fix.
  LampHerald(const SensorPlan& plan, const MqttOptions& mqtt, Log log);

  void Read(const Frame& frame);
  // The video has stopped, so no lamp is in view.
  void LoseSight();

  [[nodiscard]] const LampReader& reader() const { return reader_; }

 private:
  void Publish(const std::string& payload);

  std::string camera_;
  LightOptions options_;
  Log log_;
  std::string topic_;
  std::unique_ptr<Bus> bus_;
  LampReader reader_;
  Periodic repeat_{1s};
  std::map<int, std::string> told_;  // By lamp, what it last sent, or why it was not read.
};

// Null unless the plan has lamps.
std::unique_ptr<LampHerald> HeraldFor(const SensorPlan& plan, const MqttOptions& mqtt,
                                      const Log& log);

}  // namespace eyelid
