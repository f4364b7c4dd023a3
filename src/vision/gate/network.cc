#include "vision/gate/network.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace eyelid::vision {
namespace {

// With these limits no sum can overflow an int32.
constexpr int kMaxChannels = 256;
constexpr int32_t kMaxBias = 1 << 30;

void Require(bool holds, std::string_view rule) {
  if (!holds) throw std::invalid_argument(fmt::format("the gate is damaged: {}", rule));
}

}  // namespace

std::vector<LayerShape> ShapeOf(GateSize size) {
  if (size == GateSize::kSmall) return {{8, 2}, {16, 2}, {8, 2}, {16, 1}};
  if (size == GateSize::kMedium) return {{8, 2}, {16, 2}, {24, 2}, {24, 1}, {24, 1}};
  return {{16, 2}, {32, 2}, {40, 2}, {40, 1}, {40, 1}, {48, 1}};
}

int64_t GateWeights::Parameters() const {
  int64_t count = std::ssize(head) + 1;
  for (const Convolution& layer : layers) count += std::ssize(layer.weights) + layer.outputs;
  return count;
}

void GateWeights::Validate() const {
  int channels = kInputChannels;
  int stride = 1;
  for (const Convolution& layer : layers) {
    Require(layer.inputs == channels && layer.outputs > 0 && layer.outputs <= kMaxChannels &&
                layer.outputs % kOutputGroup == 0,
            "a layer has the wrong number of channels");
    Require(layer.stride == 1 || (layer.stride == 2 && stride < kCellPx),
            "a layer has the wrong stride");
    Require(std::cmp_equal(layer.weights.size(),
                           layer.outputs * kKernelSide * kKernelSide * layer.inputs) &&
                std::ssize(layer.bias) == layer.outputs && std::ssize(layer.scale) == layer.outputs,
            "a layer has the wrong number of weights");
    Require(std::ranges::all_of(layer.scale, [](float scale) { return std::isfinite(scale); }) &&
                std::ranges::all_of(layer.bias,
                                    [](int64_t bias) { return std::abs(bias) <= kMaxBias; }),
            "a scale or bias is out of range");
    channels = layer.outputs;
    stride *= layer.stride;
  }
  Require(stride == kCellPx, "it does not end with one pixel for each cell");
  Require(std::ssize(head) == channels && std::isfinite(head_scale) && std::isfinite(head_bias),
          "its head does not fit");
}

Network::Network(GateWeights weights) : weights_(std::move(weights)) {
  weights_.Validate();
  for (const Convolution& layer : weights_.layers) {
    packed_.emplace_back(layer);
    outputs_.push_back(layer.OutputFor(outputs_.empty() ? input_ : outputs_.back()));
  }
}

CellScores Network::Score(const Activations& input) {
  for (size_t i = 0; i < packed_.size(); ++i) {
    packed_[i].Run(i == 0 ? input : outputs_[i - 1], outputs_[i]);
  }
  return Head();
}

CellScores Network::Score(const View& view) {
  EncodeInput(view, input_);
  return Score(input_);
}

CellScores Network::ScoreByReference(const Activations& input) {
  for (size_t i = 0; i < packed_.size(); ++i) {
    ConvolveReference(weights_.layers[i], i == 0 ? input : outputs_[i - 1], outputs_[i]);
  }
  return Head();
}

CellScores Network::Head() const {
  CellScores logits{};
  for (int cell = 0; cell < kCellCount; ++cell) {
    const uint8_t* features = outputs_.back().At(cell % kCellColumns, cell / kCellColumns);
    const int32_t sum = std::inner_product(weights_.head.begin(), weights_.head.end(), features, 0);
    logits[cell] = static_cast<float>(sum) * weights_.head_scale + weights_.head_bias;
  }
  return logits;
}

}  // namespace eyelid::vision
