#include "vision/train/float_inference.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "vision/gate/input.h"

namespace eyelid::vision {
namespace {

// [row][column][channel], inside a border of zeros that serves as the padding.
struct FloatMap {
  FloatMap(int width_px, int height_px, int channel_count)
      : width(width_px),
        height(height_px),
        channels(channel_count),
        values(static_cast<size_t>(width + 2) * (height + 2) * channels) {}

  float* At(int x, int y) {
    return &values[static_cast<size_t>((y + 1) * (width + 2) + x + 1) * channels];
  }

  int width;
  int height;
  int channels;
  std::vector<float> values;
};

FloatMap ConvolveInFloat(const FloatWeights::Layer& layer, FloatMap& input) {
  FloatMap output(input.width / layer.stride, input.height / layer.stride, layer.outputs);
  const ptrdiff_t row_length = ptrdiff_t{kKernelSide} * layer.inputs;
  for (int pixel = 0; pixel < output.width * output.height; ++pixel) {
    const auto [y, x] = std::div(pixel, output.width);
    const float* weights = layer.weights.data();
    for (int channel = 0; channel < layer.outputs; ++channel) {
      float sum = layer.bias[channel];
      for (int row = 0; row < kKernelSide; ++row, weights += row_length) {
        sum =
            std::transform_reduce(weights, weights + row_length,
                                  input.At(x * layer.stride - 1, y * layer.stride - 1 + row), sum);
      }
      output.At(x, y)[channel] = std::max(sum, 0.0F);
    }
  }
  return output;
}

}  // namespace

CellScores ScoreInFloat(FloatWeights weights, const Activations& input, Precision precision) {
  const auto round = [&](std::span<float> values) {
    if (precision != Precision::kFp16) return;
    for (float& value : values) value = static_cast<float>(static_cast<_Float16>(value));
  };
  FloatMap map(input.width, input.height, input.channels);
  std::ranges::transform(input.values, map.values.begin(), [](uint8_t value) {
    return static_cast<float>(value - kInputZero) * kInputStep;
  });
  for (FloatWeights::Layer& layer : weights.layers) {
    round(layer.weights);
    round(layer.bias);
    map = ConvolveInFloat(layer, map);
    round(map.values);
  }
  round(weights.head);
  round({&weights.head_bias, 1});
  CellScores scores{};
  for (int cell = 0; cell < kCellCount; ++cell) {
    scores[cell] =
        std::transform_reduce(weights.head.begin(), weights.head.end(),
                              map.At(cell % kCellColumns, cell / kCellColumns), weights.head_bias);
  }
  round(scores);
  return scores;
}

}  // namespace eyelid::vision
