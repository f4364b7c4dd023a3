#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "link/messages.h"

namespace eyelid {

enum class GateMode : uint8_t {
  kLearned,
  kMotion,
  kOff,
  // Baselines, for `eyelid eval`.
  kPeriodic,
  kFrigate,
  kPublished,
};

// The values of --gate.
const std::map<std::string, GateMode>& GateModes();

// The camera's half of the published method.
struct PhaseOptions {
  struct Stretch {
    Phase phase = Phase::kTraining;
    int64_t frames = 0;
  };
  // Repeated for as long as there are frames. At five a second: ten seconds, then five minutes.
  std::vector<Stretch> plan = {{Phase::kTraining, 50}, {Phase::kExecution, 1500}};
  int64_t frames_at_minimum_rate = 32;  // One rejected frame in this many is sent anyway.
  bool lazy_deactivation = true;
};

struct CameraOptions {
  GateMode gate = GateMode::kLearned;
  Medium medium = Medium::kVideo;
  double fps = 5;  // The rate at which it is given frames.
  // Between teacher calls during a visit. Zero sends every occupied frame.
  double recheck_s = 1;
  bool live = false;  // Its hub may have a visit that was going on before a break.
  // Whether pictures, and frames of video that are seconds apart, may be skipped. Otherwise all
  // are sent, and pictures are marked with what the gate would do.
  bool skip_pictures = false;
  Cells footholds = ~Cells();  // From its zones.
  double periodic_share = 1;   // Of frames, for GateMode::kPeriodic.
  PhaseOptions phases;
  uint64_t seed = 0;
  // For tests: where in each stretch its audit falls, from 0 up to 1, in place of a random draw.
  std::optional<double> audit_draw;

  void Validate() const;  // Throws std::invalid_argument.
};

}  // namespace eyelid
