#pragma once

// Reads a block's coefficients, by section 7.3.5.3.3 of the standard.

#include "video/bitstream/cabac.h"

namespace eyelid::video {

struct BlockCategory {
  int coefficients = 0;
  // The first context of each kind of bin.
  int coded = 0;
  int significant = 0;
  int last = 0;
  int level = 0;
  // The places whose waves are eight pixels long or more. Noise spreads over all places, and a
  // subject's outline falls mostly in these.
  uint64_t low_frequency = 0;
};

inline constexpr BlockCategory kLumaDc{16, 85, 105, 166, 227, 0xffff};
inline constexpr BlockCategory kLumaAc{15, 89, 120, 181, 237, 0};
inline constexpr BlockCategory kLuma4x4{16, 93, 134, 195, 247, 0b1};
inline constexpr BlockCategory kChromaDc{4, 97, 149, 210, 257, 0b1111};
inline constexpr BlockCategory kChromaAc{15, 101, 152, 213, 266, 0};
inline constexpr BlockCategory kLuma8x8{64, 0, 402, 417, 426, 0b10111};

// A bit for each place that has a coefficient.
template <BlockCategory kKind>
[[gnu::always_inline]] inline uint64_t ReadSignificanceMap(Cabac& cabac, Contexts& contexts) {
  constexpr bool kWide = kKind.coefficients == kLuma8x8.coefficients;
  uint64_t places = 0;
  for (int place = 0; place < kKind.coefficients - 1; ++place) {
    if (!cabac.DecodeDecision(
            contexts[kKind.significant + (kWide ? kSignificantContexts8x8[place] : place)]))
      continue;
    places |= uint64_t{1} << place;
    if (cabac.DecodeDecision(contexts[kKind.last + (kWide ? kLastContexts8x8[place] : place)]))
      return places;
  }
  return places | uint64_t{1} << (kKind.coefficients - 1);
}

// Of a block that is known to have some. Returns the sum of the coarse ones' squares, in steps of
// the quantiser.
template <BlockCategory kKind>
[[gnu::noinline]] int64_t ReadCoefficients(Cabac& shared, Contexts& contexts) {
  constexpr int kEscapedLevel = 15;
  constexpr int kMaxLarge = kKind.coefficients == kChromaDc.coefficients ? 3 : 4;
  Cabac cabac = shared;  // A copy stays in registers.
  int64_t energy = 0;
  int ones = 0;
  int large = 0;
  for (uint64_t places = ReadSignificanceMap<kKind>(cabac, contexts); places != 0;) {
    const uint64_t place = std::bit_floor(places);
    places ^= place;
    int level = 1;
    if (cabac.DecodeDecision(contexts[kKind.level + (large > 0 ? 0 : std::min(4, 1 + ones))])) {
      ContextModel& more = contexts[kKind.level + 5 + std::min(kMaxLarge, large++)];
      for (level = 2; level < kEscapedLevel && cabac.DecodeDecision(more);) ++level;
      if (level == kEscapedLevel) level += cabac.DecodeExpGolomb(0);
    }
    ++ones;
    cabac.DecodeBypass();  // Its sign.
    energy += (place & kKind.low_frequency) != 0 ? int64_t{level} * level : 0;
  }
  shared = cabac;
  return energy;
}

}  // namespace eyelid::video
