#include "sensor/sensor_options.h"

#include <fmt/format.h>

#include <stdexcept>

#include "core/environment.h"

namespace eyelid {
namespace {

// Cameras are reached directly. FFmpeg's RTSP client does not pass the option for that on to TLS,
// which heeds only the environment.
void BypassProxy(const LiveSource& source) {
  if (!source.url || source.url->scheme != "rtsps") return;
  // Once no_proxy is set, curl no longer reads NO_PROXY.
  const std::string others = Environment("no_proxy", Environment("NO_PROXY"));
  // A * stands for all hosts only if it is alone.
  const std::string hosts = others == "*" ? others : source.url->host + "," + others;
  setenv("no_proxy", hosts.c_str(), 1);
}

}  // namespace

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
  BypassProxy(source);
  if (clip_source) BypassProxy(*clip_source);
  if (own && source.url && source.url->user.empty()) {
    throw std::invalid_argument(
        fmt::format("the password for \"{}\" needs a user, as in rtsp://admin@host/path", name));
  }
  if (name.empty()) name = source.Name();
  ValidateName(name, "a camera's name, which --camera gives,");
}

}  // namespace eyelid
