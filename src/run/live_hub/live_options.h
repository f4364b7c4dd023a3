#pragma once

#include <map>
#include <vector>

#include "run/live_camera/live_camera_options.h"
#include "run/scan/scan_options.h"
#include "transport/mqtt.h"

namespace eyelid::run {

// What `watch` and `hub` take beyond the options that they share with a scan.
struct LiveOptions {
  std::vector<std::string> sources;  // Empty for those of the config's cameras.
  std::string clip_source;
  addons::WakeOptions wake;                      // From the command line.
  std::optional<addons::LightOptions> lamps;     // The same, for every camera.
  std::map<std::string, SourceOptions> cameras;  // From the config.
  LiveCameraOptions sensor;
  transport::MqttOptions mqtt;
  std::string listen = "127.0.0.1:8585";
  std::filesystem::path token_file;
  std::string webhook;
  double keep_days = 30;
  double keep_gb = 5;

  void Validate() const;  // Throws std::invalid_argument.
};

// The cameras that `watch` is to run. Throws, saying what to fix.
std::vector<LiveCameraConfig> ConfigureCameras(const ScanOptions& shared, const LiveOptions& live);

}  // namespace eyelid::run
