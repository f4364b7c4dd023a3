#pragma once

#include <optional>
#include <string>
#include <vector>

#include "vision/types/trajectory.h"

namespace eyelid::addons {

// Why a patch of light was not read, or not in full.
enum class ReadProblem : uint8_t {
  kNone,
  kSteady,
  kScenery,
  kTooSmall,
  kLongExposure,
  kUnknownCode
};

// What has been made of one patch of light.
struct Lamp {
  int id = 0;
  vision::Trajectory path;  // On the upright picture. It ends where and when it was last seen.
  int64_t frames = 0;
  bool confirmed = false;  // Its stripes have moved, or held a packet, as no grille's do.
  std::optional<double> period_rows;  // Of its tone.
  int64_t frames_decoded = 0;         // With a packet.
  int64_t bytes_received = 0;
  std::string bytes;                  // As Inbox::Hex gives them.
  std::vector<std::string> messages;  // The latest last.
  ReadProblem problem = ReadProblem::kNone;
  int rows = 0;                // Its height in the last frame, as the shutter runs.
  std::vector<float> profile;  // Of that frame.

  [[nodiscard]] bool IsSource() const { return period_rows || bytes_received > 0; }
  [[nodiscard]] const Box& box() const { return path.back().box; }
};

}  // namespace eyelid::addons
