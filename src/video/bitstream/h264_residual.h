#pragma once

// Reads a block's coefficients, by section 7.3.5.3.3 of the standard.

#include "video/bitstream/cabac.h"

namespace eyelid::video {

struct BlockCategory {
  int coefficients = 0;
  // The next four fields are the first context index of each syntax element.
  int coded = 0;
  int significant = 0;
  int last = 0;
  int level = 0;
  // A bit for each scan position whose wavelength is eight pixels or more. Noise spreads over all
  // positions, while a subject's outline falls mostly in these.
  uint64_t low_frequency = 0;
};

inline constexpr BlockCategory kLumaDc{16, 85, 105, 166, 227, 0xffff};
inline constexpr BlockCategory kLumaAc{15, 89, 120, 181, 237, 0};
inline constexpr BlockCategory kLuma4x4{16, 93, 134, 195, 247, 0b1};
inline constexpr BlockCategory kChromaDc{4, 97, 149, 210, 257, 0b1111};
inline constexpr BlockCategory kChromaAc{15, 101, 152, 213, 266, 0};
inline constexpr BlockCategory kLuma8x8{64, 0, 402, 417, 426, 0b10111};

// Returns a bit for each scan position that has a non-zero coefficient.
template <BlockCategory kCategory>
[[gnu::always_inline]] inline uint64_t ReadSignificanceMap(Cabac& cabac, Contexts& contexts) {
  constexpr bool kIs8x8 = kCategory.coefficients == kLuma8x8.coefficients;
  uint64_t positions = 0;
  for (int position = 0; position < kCategory.coefficients - 1; ++position) {
    if (!cabac.DecodeDecision(contexts[kCategory.significant +
                                       (kIs8x8 ? kSignificantContexts8x8[position] : position)]))
      continue;
    positions |= uint64_t{1} << position;
    if (cabac.DecodeDecision(
            contexts[kCategory.last + (kIs8x8 ? kLastContexts8x8[position] : position)]))
      return positions;
  }
  return positions | uint64_t{1} << (kCategory.coefficients - 1);
}

// Reads a block that is known to have coefficients. Returns the sum of the squares of the
// low-frequency ones, in quantiser steps.
template <BlockCategory kCategory>
[[gnu::noinline]] int64_t ReadCoefficients(Cabac& shared, Contexts& contexts) {
  constexpr int kEscapedLevel = 15;
  constexpr int kMaxLarge = kCategory.coefficients == kChromaDc.coefficients ? 3 : 4;
  Cabac cabac = shared;  // A local copy can stay in registers.
  int64_t energy = 0;
  int ones = 0;
  int large = 0;
  for (uint64_t positions = ReadSignificanceMap<kCategory>(cabac, contexts); positions != 0;) {
    const uint64_t position = std::bit_floor(positions);
    positions ^= position;
    int level = 1;
    if (cabac.DecodeDecision(contexts[kCategory.level + (large > 0 ? 0 : std::min(4, 1 + ones))])) {
      ContextModel& more = contexts[kCategory.level + 5 + std::min(kMaxLarge, large++)];
      for (level = 2; level < kEscapedLevel && cabac.DecodeDecision(more);) ++level;
      if (level == kEscapedLevel) level += cabac.DecodeExpGolomb(0);
    }
    ++ones;
    cabac.DecodeBypass();  // Skips the coefficient's sign.
    energy += (position & kCategory.low_frequency) != 0 ? int64_t{level} * level : 0;
  }
  shared = cabac;
  return energy;
}

}  // namespace eyelid::video
