#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/messages/messages.h"

namespace eyelid::pipeline {

enum class GateMode : uint8_t { kLearned, kMotion, kOff };

// The values of --gate.
const std::map<std::string, GateMode>& GateModes();

struct CameraOptions {
  GateMode gate = GateMode::kLearned;
  vision::Medium medium = vision::Medium::kVideo;
  double fps = 5;  // The rate at which the camera is given frames.
  // The time between teacher calls during a visit. Zero sends every occupied frame.
  double recheck_s = 1;
  // True for a live stream, whose hub may still have a visit open from before a break.
  bool live = false;
  // Whether pictures, and frames of video that are seconds apart, may be skipped. Otherwise all are
  // sent, and pictures are marked with what the gate would do.
  bool skip_pictures = false;
  vision::CellMask zone_mask = ~vision::CellMask();  // The cells that the camera's zones cover.
  // If true, the learned gate goes by its network's scores alone. There are no blobs, no check that
  // the view is known, no crops of small changes and no background for pictures.
  bool network_only = false;
  uint64_t seed = 0;
  // Tests set this, from 0 up to 1, to fix where each audit falls in its stratum (see Auditor).
  std::optional<double> audit_draw;

  [[nodiscard]] bool HasSafeguards() const { return gate == GateMode::kLearned && !network_only; }
  void Validate() const;  // Throws std::invalid_argument.
};

}  // namespace eyelid::pipeline
