#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "addons/lamps/light_options.h"
#include "addons/wake/wake_options.h"
#include "pipeline/camera/camera_options.h"
#include "video/media/live_source.h"

namespace eyelid::run {

inline constexpr const char* kDefaultHub = "hub";

// The settings of one camera, as the user gave them.
struct SourceOptions {
  std::string source;
  std::string clip_source;
  std::filesystem::path password_file;
  std::string password_variable;  // The name of an environment variable.
  addons::WakeOptions wake;
  std::optional<addons::LightOptions> lamps;  // Set only if the camera is to read lamps.
};

// The settings that all the cameras of one process share.
struct LiveCameraOptions {
  std::string hub = kDefaultHub;
  std::filesystem::path password_file;  // For cameras with no password of their own.
  double spool_mb = 512;
  bool loop = false;

  void Validate() const;  // Throws std::invalid_argument.
};

// The complete settings of one live camera.
struct LiveCameraConfig {
  std::string name;
  video::LiveSource source;
  std::optional<video::LiveSource> clip_source;
  addons::WakeOptions wake;
  std::optional<addons::LightOptions> lamps;
  pipeline::CameraOptions camera;
  LiveCameraOptions options;
  std::filesystem::path data_dir;
  bool clips = true;
  Time status_interval = 10s;

  // Fills in the sources, and the name if it is empty. Throws, saying what to fix. It may add to
  // $no_proxy, so call it before any thread is started.
  void SetSource(const SourceOptions& source_options);
};

}  // namespace eyelid::run
