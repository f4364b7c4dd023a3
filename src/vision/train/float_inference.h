#pragma once

#include "vision/train/quantise.h"

namespace eyelid::vision {

enum class Precision : uint8_t { kFp32, kFp16 };

// The logits that Network::Score approximates once the weights are quantised. In fp16, every weight
// and activation is rounded to that. This is a plain reference for measurements, and is slow.
CellScores ScoreInFloat(FloatWeights weights, const Activations& input,
                        Precision precision = Precision::kFp32);

}  // namespace eyelid::vision
