#include "sensor/sensor_options.h"

#include <fmt/format.h>

#include <stdexcept>

namespace eyelid {

void SensorOptions::Validate() const {
  constexpr double kMostMb = 1e6;
  ValidateName(hub, "--hub");
  if (!(spool_mb >= 1 && spool_mb <= kMostMb)) {
    throw std::invalid_argument(
        fmt::format("--spool-mb is {}; it must be from 1 to {}", spool_mb, kMostMb));
  }
}

void SensorPlan::Hook(const Hookup& hookup) {
  camera.Validate();
  options.Validate();
  hookup.wake.Validate();
  wake = hookup.wake;
  lamps = hookup.lamps;
  if (lamps) lamps->Validate();
  const bool own = !hookup.password_file.empty() || !hookup.password_variable.empty();
  const std::string password =
      own ? ReadSecret(hookup.password_file, hookup.password_variable.c_str())
          : ReadSecret(options.password_file, "EYELID_CAMERA_PASSWORD");
  if (own && password.empty()) {
    // It is not quoted, since some will have put the password itself there.
    throw std::invalid_argument(
        fmt::format("the variable that password-env names for \"{}\" is not set", name));
  }
  source = ParseLiveSource(hookup.source, password);
  if (!hookup.clip_source.empty()) clip_source = ParseLiveSource(hookup.clip_source, password);
  if (own && source.url && source.url->user.empty()) {
    throw std::invalid_argument(
        fmt::format("the password for \"{}\" needs a user, as in rtsp://admin@host/path", name));
  }
  if (name.empty()) name = source.Name();
  ValidateName(name, "a camera's name, which --camera gives,");
}

}  // namespace eyelid
