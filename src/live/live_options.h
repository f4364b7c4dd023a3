#pragma once

#include <map>
#include <vector>

#include "scan/scan_options.h"
#include "sensor/sensor_options.h"
#include "wire/mqtt.h"

namespace eyelid {

// What `watch` and `hub` take beyond the options that they share with a scan.
struct LiveOptions {
  std::vector<std::string> sources;  // Empty for those of the config's cameras.
  std::string clip_source;
  WakeOptions wake;                       // From the command line.
  std::optional<LightOptions> lamps;      // The same, for every camera.
  std::map<std::string, Hookup> cameras;  // From the config.
  SensorOptions sensor;
  MqttOptions mqtt;
  std::string listen = "127.0.0.1:8585";
  std::filesystem::path token_file;
  std::string webhook;
  double keep_days = 30;
  double keep_gb = 5;

  void Validate() const;  // Throws std::invalid_argument.
};

// The cameras that `watch` is to run. Throws, saying what to fix.
std::vector<SensorPlan> PlanSensors(const ScanOptions& shared, const LiveOptions& live);

}  // namespace eyelid
