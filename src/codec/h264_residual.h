#pragma once

// Reads a block's coefficients, by section 7.3.5.3.3 of the standard.

#include "codec/cabac.h"

namespace eyelid {

struct BlockKind {
  int places = 0;
  // The first context of each kind of bin.
  int coded = 0;
  int present = 0;
  int last = 0;
  int level = 0;
  // The places whose waves are eight pixels long or more. Noise spreads over all places, and a
  // subject's outline falls mostly in these.
  uint64_t coarse = 0;
};

inline constexpr BlockKind kLumaMeans{16, 85, 105, 166, 227, 0xffff};
inline constexpr BlockKind kLumaDetail{15, 89, 120, 181, 237, 0};
inline constexpr BlockKind kLumaBlock{16, 93, 134, 195, 247, 0b1};
inline constexpr BlockKind kChromaMeans{4, 97, 149, 210, 257, 0b1111};
inline constexpr BlockKind kChromaDetail{15, 101, 152, 213, 266, 0};
inline constexpr BlockKind kWideBlock{64, 0, 402, 417, 426, 0b10111};

// A bit for each place that has a coefficient.
template <BlockKind kKind>
[[gnu::always_inline]] inline uint64_t ReadPlaces(Cabac& cabac, Contexts& contexts) {
  constexpr bool kWide = kKind.places == kWideBlock.places;
  uint64_t places = 0;
  for (int place = 0; place < kKind.places - 1; ++place) {
    if (!cabac.Bin(contexts[kKind.present + (kWide ? kWidePresentContexts[place] : place)]))
      continue;
    places |= uint64_t{1} << place;
    if (cabac.Bin(contexts[kKind.last + (kWide ? kWideLastContexts[place] : place)])) return places;
  }
  return places | uint64_t{1} << (kKind.places - 1);
}

// Of a block that is known to have some. Returns the sum of the coarse ones' squares, in steps of
// the quantiser.
template <BlockKind kKind>
[[gnu::noinline]] int64_t ReadCoefficients(Cabac& shared, Contexts& contexts) {
  constexpr int kEscapedLevel = 15;
  constexpr int kMostLarge = kKind.places == kChromaMeans.places ? 3 : 4;
  Cabac cabac = shared;  // A copy stays in registers.
  int64_t energy = 0;
  int ones = 0;
  int large = 0;
  for (uint64_t places = ReadPlaces<kKind>(cabac, contexts); places != 0;) {
    const uint64_t place = std::bit_floor(places);
    places ^= place;
    int level = 1;
    if (cabac.Bin(contexts[kKind.level + (large > 0 ? 0 : std::min(4, 1 + ones))])) {
      Odds& more = contexts[kKind.level + 5 + std::min(kMostLarge, large++)];
      for (level = 2; level < kEscapedLevel && cabac.Bin(more);) ++level;
      if (level == kEscapedLevel) level += cabac.Escape(0);
    }
    ++ones;
    cabac.EvenBin();  // Its sign.
    energy += (place & kKind.coarse) != 0 ? int64_t{level} * level : 0;
  }
  shared = cabac;
  return energy;
}

}  // namespace eyelid
