#pragma once

// Tells from compressed H.264 whether anything happens between two keyframes. Whatever comes into
// view has to be coded as residual coefficients, which can be read at a quarter of the cost of
// decoding. docs/skimming.md explains the rules.

#include <deque>
#include <optional>

#include "video/bitstream/nal_parser.h"

namespace eyelid::video {

// The peak residual energy of each macroblock over a group of pictures.
struct ResidualEnergyMap {
  int columns = 0;
  std::vector<float> peaks;
};

// `packets` are the keyframe and any frames of its group. Returns nullopt as soon as something has
// clearly moved, or if any part of the group cannot be read.
std::optional<ResidualEnergyMap> MeasureResidualEnergy(Bytes extradata,
                                                       std::span<const Bytes> packets);

// Decides whether each group of pictures of one video is static. The groups must come in order.
class StaticGroupDetector {
 public:
  bool IsStatic(const std::optional<ResidualEnergyMap>& energy);

 private:
  [[nodiscard]] float Threshold() const;
  [[nodiscard]] std::vector<bool> ClockOverlayMask(int columns) const;

  std::deque<float> noise_peaks_;  // The peak energy of each recent group that had no clear motion.
  // For each macroblock in the top and bottom margins, a bit for each of the last eight groups, set
  // if it changed in that group.
  std::vector<uint8_t> change_history_;
};

}  // namespace eyelid::video
