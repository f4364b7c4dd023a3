#include "camera/camera_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace eyelid {

const std::map<std::string, GateMode>& GateModes() {
  static const std::map<std::string, GateMode> kModes = {
      {"learned", GateMode::kLearned}, {"motion", GateMode::kMotion}, {"off", GateMode::kOff}};
  return kModes;
}

void CameraOptions::Validate() const {
  constexpr double kLeastFps = 0.01;
  constexpr double kMostFps = 240;
  constexpr double kLongestRecheckS = 3600;
  // Negated so that NaN fails too.
  if (!(fps >= kLeastFps && fps <= kMostFps)) {
    throw std::invalid_argument(
        fmt::format("--fps is {}; it must be from {} to {}", fps, kLeastFps, kMostFps));
  }
  if (!(recheck_s >= 0 && recheck_s <= kLongestRecheckS)) {
    throw std::invalid_argument(fmt::format("--recheck is {}; it must be from 0 to {} seconds",
                                            recheck_s, kLongestRecheckS));
  }
  if (phases.plan.empty() || phases.frames_at_minimum_rate < 1 ||
      std::ranges::any_of(phases.plan, [](const auto& stretch) { return stretch.frames < 1; })) {
    throw std::invalid_argument("each phase, and the minimum rate's interval, must have a frame");
  }
}

}  // namespace eyelid
