#include "run/live_camera/live_camera_options.h"

#include <fmt/format.h>

#include <stdexcept>

#include "base/environment.h"

namespace eyelid::run {
namespace {

// Cameras must be reached without a proxy. FFmpeg's RTSP client does not pass that option on to its
// TLS layer, which reads only the environment.
void BypassProxy(const video::LiveSource& source) {
  if (!source.url || source.url->scheme != "rtsps") return;
  // Once no_proxy is set, curl no longer reads NO_PROXY.
  const std::string others = Environment("no_proxy", Environment("NO_PROXY"));
  // A * stands for all hosts only if it is alone.
  const std::string hosts = others == "*" ? others : source.url->host + "," + others;
  setenv("no_proxy", hosts.c_str(), 1);
}

}  // namespace

void LiveCameraOptions::Validate() const {
  constexpr double kMaxMb = 1e6;
  ValidateName(hub, "--hub");
  if (!(spool_mb >= 1 && spool_mb <= kMaxMb)) {
    throw std::invalid_argument(
        fmt::format("--spool-mb is {}; it must be from 1 to {}", spool_mb, kMaxMb));
  }
}

void LiveCameraConfig::SetSource(const SourceOptions& source_options) {
  camera.Validate();
  options.Validate();
  source_options.wake.Validate();
  wake = source_options.wake;
  lamps = source_options.lamps;
  if (lamps) lamps->Validate();
  const bool own =
      !source_options.password_file.empty() || !source_options.password_variable.empty();
  const std::string password =
      own ? ReadSecret(source_options.password_file, source_options.password_variable.c_str())
          : ReadSecret(options.password_file, "EYELID_CAMERA_PASSWORD");
  if (own && password.empty()) {
    // The variable's name is not quoted, since some users will have put the password itself there.
    throw std::invalid_argument(
        fmt::format("the variable that password-env names for \"{}\" is not set", name));
  }
  source = video::ParseLiveSource(source_options.source, password);
  if (!source_options.clip_source.empty())
    clip_source = video::ParseLiveSource(source_options.clip_source, password);
  BypassProxy(source);
  if (clip_source) BypassProxy(*clip_source);
  if (own && source.url && source.url->user.empty()) {
    throw std::invalid_argument(
        fmt::format("the password for \"{}\" needs a user, as in rtsp://admin@host/path", name));
  }
  if (name.empty()) name = source.Name();
  ValidateName(name, "a camera's name, which --camera gives,");
}

}  // namespace eyelid::run
