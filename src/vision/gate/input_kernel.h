#pragma once

#include "vision/gate/input.h"

namespace eyelid::vision {

inline constexpr int kNormalisedDifferenceChannel = 6;
inline constexpr int kTemporalNoiseChannel = 7;
inline constexpr int kLargestDifference = kLargestActivation - kInputZero;

// Gains are fixed point, so that every processor agrees.
inline constexpr int kGainBits = 8;
inline constexpr int kGainOne = 1 << kGainBits;
using Gains = std::array<int, Image::kChannels>;

// A difference counts threefold where all is calm, so that 20 levels there reach the top of the
// range, and elsewhere in inverse proportion to the restlessness and this much noise.
inline constexpr int kCalmWeight = 3 * kGainOne;
inline constexpr int kCalmNoiseLevels = 2;
inline constexpr int kTemporalNoiseGain = 4;  // Leaves reach about 15 levels.

// EncodeInput, given what each channel of the background is multiplied by.
void EncodeWithGains(const View& view, const Gains& gains, Activations& input);

}  // namespace eyelid::vision
