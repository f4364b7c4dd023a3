#pragma once

// Tells from compressed H.264 whether anything happens between two keyframes. Whatever comes into
// view has to be drawn, and that takes coefficients, which can be read at a quarter of the cost of
// decoding. docs/skimming.md explains the rules.

#include <deque>
#include <optional>

#include "video/bitstream/nal_parser.h"

namespace eyelid::video {

// For each macroblock, the strongest stroke in a group of pictures.
struct ResidualEnergyMap {
  int columns = 0;
  std::vector<float> peaks;
};

// `packets` are the keyframe and any frames of its group. Nothing as soon as something has plainly
// moved, or if any part of the group cannot be read.
std::optional<ResidualEnergyMap> MeasureResidualEnergy(Bytes setup, std::span<const Bytes> packets);

// Judges the groups of one video, in order.
class StaticGroupDetector {
 public:
  bool IsStatic(const std::optional<ResidualEnergyMap>& strokes);

 private:
  [[nodiscard]] float Threshold() const;
  [[nodiscard]] std::vector<bool> ClockOverlayMask(int columns) const;

  std::deque<float> usual_;      // The strongest strokes of the latest calm groups.
  std::vector<uint8_t> ticked_;  // For each macroblock, a bit for each of the latest groups.
};

}  // namespace eyelid::video
