#pragma once

#include <functional>
#include <limits>

#include "core/log.h"
#include "lamps/lamp_results.h"
#include "sensor/sensor_options.h"
#include "wire/mqtt.h"

namespace eyelid {

struct LampJobOptions {
  std::vector<std::string> sources;  // Files and folders, or one live source.
  LightOptions light;
  std::string discover = "stripes";
  std::filesystem::path out;
  bool annotate = true;
  bool profiles = false;
  double seconds = std::numeric_limits<double>::infinity();  // Of each video.
  // For a live source.
  std::string camera;
  SensorOptions sensor;
  MqttOptions mqtt;

  // With a broker to tell, a file stands in for a camera.
  [[nodiscard]] bool IsLive() const;
};

// Reads the lamps, and writes the results. A file that fails is logged and listed; wrong options
// throw, saying what to fix.
LampResults ReadLamps(const LampJobOptions& options, const Log& log,
                      const std::function<bool()>& should_stop);

}  // namespace eyelid
