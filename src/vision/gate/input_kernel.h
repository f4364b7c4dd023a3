#pragma once

#include "vision/gate/input.h"

namespace eyelid::vision {

inline constexpr int kNormalisedDifferenceChannel = 6;
inline constexpr int kTemporalNoiseChannel = 7;
inline constexpr int kMaxDifference = kMaxActivation - kInputZero;

// Gains are fixed point, so that every processor agrees.
inline constexpr int kGainBits = 8;
inline constexpr int kGainOne = 1 << kGainBits;
using Gains = std::array<int, Image::kChannels>;

// A difference counts threefold where there is no temporal noise, so that 20 levels there reach the
// top of the range. Elsewhere its weight is inversely proportional to the temporal noise plus
// kCalmNoiseLevels.
inline constexpr int kCalmWeight = 3 * kGainOne;
inline constexpr int kCalmNoiseLevels = 2;
inline constexpr int kTemporalNoiseGain = 4;  // Leaves reach about 15 levels of temporal noise.

// Does the work of EncodeInput, given the gain for each channel of the background.
void EncodeWithGains(const View& view, const Gains& gains, Activations& input);

}  // namespace eyelid::vision
