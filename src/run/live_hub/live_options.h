#pragma once

#include <map>
#include <vector>

#include "run/live_camera/live_camera_options.h"
#include "run/scan/scan_options.h"
#include "transport/mqtt.h"

namespace eyelid::run {

// The options that `watch` and `hub` take beyond those that they share with a scan.
struct LiveOptions {
  std::vector<std::string> sources;  // If empty, the config's cameras are watched.
  std::string clip_source;
  addons::WakeOptions wake;                   // The wake options from the command line.
  std::optional<addons::LightOptions> lamps;  // The command line's lamp options, for every camera.
  std::map<std::string, SourceOptions> cameras;  // The cameras in the config.
  LiveCameraOptions camera_options;
  transport::MqttOptions mqtt;
  std::string listen = "127.0.0.1:8585";
  std::filesystem::path token_file;
  std::string webhook;
  double keep_days = 30;
  double keep_gb = 5;

  void Validate() const;  // Throws std::invalid_argument.
};

// Returns the cameras that `watch` is to run. Throws, saying what to fix.
std::vector<LiveCameraConfig> ConfigureCameras(const ScanOptions& shared, const LiveOptions& live);

}  // namespace eyelid::run
