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

// Everything that has been measured and decoded for one patch of light.
struct Lamp {
  int id = 0;
  // The lamp's path in the upright picture. It ends where and when the lamp was last seen.
  vision::Trajectory path;
  int64_t frames = 0;
  // True if the stripes have moved or held a packet, which a grille's stripes never do.
  bool confirmed = false;
  std::optional<double> period_rows;  // The period of the lamp's tone, if it sends one.
  int64_t frames_decoded = 0;         // The number of frames that held a packet.
  int64_t bytes_received = 0;
  std::string bytes;                  // The received bytes, as MessageAssembler::Hex formats them.
  std::vector<std::string> messages;  // The decoded messages, with the latest last.
  ReadProblem problem = ReadProblem::kNone;
  int rows = 0;  // The lamp's height in the last frame, along the rolling shutter's direction.
  std::vector<float> profile;  // The mean brightness of each of those rows.

  [[nodiscard]] bool IsSource() const { return period_rows || bytes_received > 0; }
  [[nodiscard]] const Box& box() const { return path.back().box; }
};

}  // namespace eyelid::addons
