#include "pipeline/camera/camera_options.h"

#include <fmt/format.h>

#include <stdexcept>

namespace eyelid::pipeline {

const std::map<std::string, GateMode>& GateModes() {
  static const std::map<std::string, GateMode> kModes = {
      {"learned", GateMode::kLearned}, {"motion", GateMode::kMotion}, {"off", GateMode::kOff}};
  return kModes;
}

void CameraOptions::Validate() const {
  constexpr double kMinFps = 0.01;
  constexpr double kMaxFps = 240;
  constexpr double kMaxRecheckS = 3600;
  // Negated so that NaN fails too.
  if (!(fps >= kMinFps && fps <= kMaxFps)) {
    throw std::invalid_argument(
        fmt::format("--fps is {}; it must be from {} to {}", fps, kMinFps, kMaxFps));
  }
  if (!(recheck_s >= 0 && recheck_s <= kMaxRecheckS)) {
    throw std::invalid_argument(
        fmt::format("--recheck is {}; it must be from 0 to {} seconds", recheck_s, kMaxRecheckS));
  }
}

}  // namespace eyelid::pipeline
