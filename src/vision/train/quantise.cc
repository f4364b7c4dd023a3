#include "vision/train/quantise.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "vision/gate/input.h"

namespace eyelid::vision {
namespace {

// These minimums keep a dead channel from dividing by zero, or its bias from overflowing.
constexpr float kMinWeightStep = 1e-7F;
constexpr float kMinPeak = 0.1F;

// Appends one filter in int8, folding in the step of each input channel. Returns its own step.
float QuantiseFilter(std::span<const float> filter, std::span<const float> input_steps, int bits,
                     std::vector<int8_t>& weights) {
  const auto largest = static_cast<float>((1 << (bits - 1)) - 1);
  const auto scaled = [&](size_t i) { return filter[i] * input_steps[i % input_steps.size()]; };
  float step = kMinWeightStep;
  for (size_t i = 0; i < filter.size(); ++i) {
    step = std::max(step, std::abs(scaled(i)) / largest);
  }
  for (size_t i = 0; i < filter.size(); ++i) {
    weights.push_back(static_cast<int8_t>(std::lround(scaled(i) / step)));
  }
  return step;
}

}  // namespace

GateWeights Quantise(const FloatWeights& trained, int bits) {
  GateWeights gate{.head_bias = trained.head_bias};
  std::vector<float> input_steps(kInputChannels, kInputStep);
  int input_zero = kInputZero;
  for (const FloatWeights::Layer& source : trained.layers) {
    Convolution& layer = gate.layers.emplace_back(
        Convolution{.inputs = source.inputs, .outputs = source.outputs, .stride = source.stride});
    const size_t window = source.weights.size() / source.outputs;
    std::vector<float> output_steps;
    for (size_t output = 0; output < source.bias.size(); ++output) {
      const float step = QuantiseFilter(std::span(source.weights).subspan(output * window, window),
                                        input_steps, bits, layer.weights);
      const auto filter = std::span(layer.weights).last(window);
      const int zero_response = input_zero * std::accumulate(filter.begin(), filter.end(), 0);
      output_steps.push_back(std::max(source.peaks[output], kMinPeak) / kMaxActivation);
      layer.bias.push_back(static_cast<int32_t>(std::lround(source.bias[output] / step)) -
                           zero_response);
      layer.scale.push_back(step / output_steps.back());
    }
    input_steps = std::move(output_steps);
    input_zero = 0;
  }
  gate.head_scale = QuantiseFilter(trained.head, input_steps, bits, gate.head);
  return gate;
}

FloatWeights WithoutBackground(FloatWeights trained) {
  std::vector<float>& weights = trained.layers.front().weights;
  for (size_t i = 0; i < weights.size(); ++i) {
    if (i % kInputChannels >= Image::kChannels) weights[i] = 0;
  }
  return trained;
}

}  // namespace eyelid::vision
