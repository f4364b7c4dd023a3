#pragma once

// Random weights serve tests and benchmarks that need a gate's shape but no training.

#include "base/random.h"
#include "vision/gate/input.h"
#include "vision/gate/network.h"

namespace eyelid::test {

inline vision::Convolution RandomConvolution(int inputs, int outputs, int stride, Random& random) {
  vision::Convolution layer{.inputs = inputs, .outputs = outputs, .stride = stride};
  layer.weights.resize(static_cast<size_t>(outputs) * vision::kKernelSide * vision::kKernelSide *
                       inputs);
  for (int8_t& weight : layer.weights) weight = static_cast<int8_t>(random.Integer(-128, 127));
  for (int output = 0; output < outputs; ++output) {
    layer.bias.push_back(random.Integer(-20'000, 20'000));
    // Spreads the outputs over their range, with some past each end.
    layer.scale.push_back(random.Uniform(0.0005F, 0.002F));
  }
  return layer;
}

inline vision::GateWeights RandomGate(Random& random) {
  vision::GateWeights gate{.head_scale = 0.001F};
  int channels = vision::kInputChannels;
  for (const vision::LayerShape& shape : vision::ShapeOf(vision::GateSize::kMedium)) {
    gate.layers.push_back(RandomConvolution(channels, shape.outputs, shape.stride, random));
    channels = shape.outputs;
  }
  for (int i = 0; i < channels; ++i)
    gate.head.push_back(static_cast<int8_t>(random.Integer(-127, 127)));
  return gate;
}

inline void FillRandomly(vision::Activations& activations, Random& random) {
  for (uint8_t& value : activations.values) value = random.Integer(0, vision::kMaxActivation);
}

}  // namespace eyelid::test
