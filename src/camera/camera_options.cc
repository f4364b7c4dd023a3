#include "camera/camera_options.h"

#include <fmt/format.h>

#include <stdexcept>

namespace eyelid {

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
}

}  // namespace eyelid
