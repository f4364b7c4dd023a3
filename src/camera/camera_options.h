#pragma once

#include <cstdint>

#include "core/time.h"

namespace eyelid {

enum class GateMode : uint8_t { kLearned, kMotion, kOff };

struct CameraOptions {
  GateMode gate = GateMode::kLearned;
  double fps = 5;  // The rate at which it is given frames.
  // Between teacher calls during a visit. Zero sends every occupied frame.
  double recheck_s = 1;
  uint64_t seed = 0;

  void Validate() const;  // Throws std::invalid_argument.
};

}  // namespace eyelid
