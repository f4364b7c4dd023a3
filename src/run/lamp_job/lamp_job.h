#pragma once

#include <functional>
#include <limits>

#include "base/log.h"
#include "run/lamp_job/lamp_results.h"
#include "run/live_camera/live_camera_options.h"
#include "transport/mqtt.h"

namespace eyelid::run {

struct LampJobOptions {
  std::vector<std::string> sources;  // Files and folders, or one live source.
  addons::LightOptions light;
  std::string discover = "stripes";
  std::filesystem::path out;
  bool annotate = true;
  bool profiles = false;
  // The most seconds to read of each video.
  double seconds = std::numeric_limits<double>::infinity();
  // The remaining options apply only to a live source.
  std::string camera;
  LiveCameraOptions camera_options;
  transport::MqttOptions mqtt;

  // Returns whether the source is live. With an MQTT broker, a file is played as if it were a
  // camera.
  [[nodiscard]] bool IsLive() const;
};

// Reads the lamps, and writes the results. A file that fails is logged and listed; wrong options
// throw, saying what to fix.
LampResults ReadLamps(const LampJobOptions& options, const Log& log,
                      const std::function<bool()>& should_stop);

}  // namespace eyelid::run
