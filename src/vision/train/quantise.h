#pragma once

#include <vector>

#include "vision/gate/network.h"

namespace eyelid::vision {

// One step of an input value, in the float network's units.
inline constexpr float kInputStep = 1.0F / 32;

// A trained gate in floats, with its batch norm folded in.
struct FloatWeights {
  struct Layer {
    int inputs = 0;
    int outputs = 0;
    int stride = 1;
    std::vector<float> weights;  // [output][row][column][input]
    std::vector<float> bias;
    std::vector<float> peaks;  // The largest value that each output took on sample pictures.
  };
  std::vector<Layer> layers;
  std::vector<float> head;
  float head_bias = 0;
};

// Weights and activations each get a scale for every channel. Weights take `bits`, from 2 to 8;
// activations always take seven.
GateWeights Quantise(const FloatWeights& trained, int bits = 8);

// Returns the gate with zero weights for every input but the picture's own colours.
FloatWeights WithoutBackground(FloatWeights trained);

}  // namespace eyelid::vision
