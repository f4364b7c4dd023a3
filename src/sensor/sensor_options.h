#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "camera/camera_options.h"
#include "light/light_options.h"
#include "media/live_source.h"
#include "wake/wake_options.h"

namespace eyelid {

inline constexpr const char* kDefaultHub = "hub";

// One camera, as the user gave it.
struct Hookup {
  std::string source;
  std::string clip_source;
  std::filesystem::path password_file;
  std::string password_variable;  // Of the environment.
  WakeOptions wake;
  std::optional<LightOptions> lamps;  // If it is to read them.
};

// What all the cameras of one program share.
struct SensorOptions {
  std::string hub = kDefaultHub;
  std::filesystem::path password_file;  // For cameras with no password of their own.
  double spool_mb = 512;
  bool loop = false;

  void Validate() const;  // Throws std::invalid_argument.
};

// All that one live camera needs.
struct SensorPlan {
  std::string name;
  LiveSource source;
  std::optional<LiveSource> clip_source;
  WakeOptions wake;
  std::optional<LightOptions> lamps;
  CameraOptions camera;
  SensorOptions options;
  std::filesystem::path data_dir;
  bool clips = true;
  Time status_interval = 10s;

  // Fills in the sources, and the name if it is empty. Throws, saying what to fix. It may add to
  // $no_proxy, so call it before any thread is started.
  void Hook(const Hookup& hookup);
};

}  // namespace eyelid
