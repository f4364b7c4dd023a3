#include "vision/train/float_gate.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <future>
#include <numbers>
#include <optional>
#include <stdexcept>

#include "base/heap.h"
#include "vision/train/heads.h"

namespace eyelid::vision {
namespace {

constexpr double kPeakRate = 2e-2;
constexpr double kWarmUpShare = 0.2;
// The range of each activation is measured on this many batches.
constexpr int kCalibrationBatches = 4;

double LearningRate(int step, int steps) {
  const double done = (step + 0.5) / steps;
  if (done < kWarmUpShare) return kPeakRate * done / kWarmUpShare;
  return kPeakRate * (1 + std::cos(std::numbers::pi * (done - kWarmUpShare) / (1 - kWarmUpShare))) /
         2;
}

std::vector<BackboneLayer> RandomLayers(GateSize size, Random& random) {
  std::vector<BackboneLayer> layers;
  for (const LayerShape& shape : ShapeOf(size))
    layers.emplace_back(layers.empty() ? kInputChannels : layers.back().shape.outputs, shape,
                        random);
  return layers;
}

// One convolution that does the work of a layer's convolution and its batch norm.
FloatWeights::Layer FoldNorm(const BackboneLayer& layer) {
  FloatWeights::Layer folded{.inputs = layer.inputs,
                             .outputs = layer.shape.outputs,
                             .stride = layer.shape.stride,
                             .weights = layer.filters.values,
                             .peaks = std::vector<float>(layer.shape.outputs)};
  const size_t window = folded.weights.size() / folded.outputs;
  for (int output = 0; output < folded.outputs; ++output) {
    const auto [scale, shift] = layer.RunningNorm(output);
    for (float& weight : std::span(folded.weights).subspan(output * window, window))
      weight *= scale;
    folded.bias.push_back(shift);
  }
  return folded;
}

void RaisePeaks(const BatchMap& map, std::vector<float>& peaks) {
  PixelValues highest(map.PixelStride());
  for (auto pixel = map.values.begin(); pixel != map.values.end(); pixel += map.PixelStride())
    std::ranges::transform(highest, std::span(pixel, highest.size()), highest.begin(),
                           std::ranges::max);
  for (size_t i = 0; i < highest.size(); ++i)
    peaks[i / kBatchSize] = std::max(peaks[i / kBatchSize], highest[i]);
}

}  // namespace

struct FloatGate::Model {
  Model(GateSize size, Random& random)
      : layers(RandomLayers(size, random)), heads(layers.back().shape.outputs, random) {}

  std::vector<Parameter*> Parameters() {
    std::vector<Parameter*> all = {&heads.objectness, &heads.objectness_bias, &heads.boxes,
                                   &heads.adapter};
    for (BackboneLayer& layer : layers)
      all.insert(all.end(), {&layer.filters, &layer.gain, &layer.offset});
    return all;
  }

  // Every number of the state, in the stored order, where filters are [output][input][row][column].
  std::vector<float*> StoredValues() {
    std::vector<float*> places;
    const auto add = [&](std::vector<float>& values) {
      for (float& value : values) places.push_back(&value);
    };
    add(heads.objectness.values);
    add(heads.objectness_bias.values);
    for (BackboneLayer& layer : layers) {
      for (int filter = 0; filter < layer.shape.outputs * layer.inputs; ++filter) {
        const auto [output, input] = std::div(filter, layer.inputs);
        for (int tap = 0; tap < kFilterTaps; ++tap)
          places.push_back(
              &layer.filters.values[(output * kFilterTaps + tap) * layer.inputs + input]);
      }
      for (std::vector<float>* values :
           {&layer.gain.values, &layer.offset.values, &layer.running_mean, &layer.running_variance})
        add(*values);
    }
    return places;
  }

  std::vector<BackboneLayer> layers;
  Heads heads;
};

FloatGate::FloatGate(const TrainingConfig& config, Random& random)
    : config_(config), model_(std::make_unique<Model>(config.size, random)) {
  KeepFreedMemory();
}

FloatGate::~FloatGate() = default;

FloatWeights FloatGate::Train(std::span<const Example> examples, int steps, Random& random,
                              const FloatGate* mentor) {
  AdamW optimiser(model_->Parameters());
  Backbone backbone(model_->layers);
  std::optional<Backbone> mentor_backbone;
  if (mentor != nullptr) mentor_backbone.emplace(mentor->model_->layers);

  BatchSampler sampler(examples, config_.augmentation, random);
  std::array<BackboneInput, 2> inputs;  // One is filled while the other is in use.
  const auto prepare = [&](int step) {
    Batch batch = sampler.Draw();
    inputs[step % 2].Load(batch.inputs);
    return std::move(batch.targets);
  };
  std::future<std::vector<Targets>> next = std::async(std::launch::deferred, prepare, 0);
  for (int step = 0; step < steps; ++step) {
    const std::vector<Targets> targets = next.get();
    if (step + 1 < steps) next = std::async(std::launch::async, prepare, step + 1);
    const BackboneInput& input = inputs[step % 2];
    model_->heads.Backward(backbone.Forward(input), targets, config_.loss,
                           mentor_backbone ? &mentor_backbone->Infer(input) : nullptr,
                           backbone.gradient());
    backbone.Backward();
    optimiser.Step(LearningRate(step, steps));
  }

  FloatWeights weights = Weights();
  for (int batch = 0; batch < kCalibrationBatches; ++batch) {
    prepare(0);
    backbone.Infer(inputs[0]);
    for (size_t i = 0; i < weights.layers.size(); ++i)
      RaisePeaks(backbone.OutputsOf(i), weights.layers[i].peaks);
  }
  return config_.augmentation == Augmentation::kPlain ? WithoutBackground(weights) : weights;
}

FloatWeights FloatGate::Weights() const {
  FloatWeights weights{.head = model_->heads.objectness.values,
                       .head_bias = model_->heads.objectness_bias.values[0]};
  std::ranges::transform(model_->layers, std::back_inserter(weights.layers), FoldNorm);
  return weights;
}

std::vector<float> FloatGate::State() const {
  std::vector<float> state;
  for (const float* value : model_->StoredValues()) state.push_back(*value);
  return state;
}

void FloatGate::Restore(std::span<const float> state) {
  const std::vector<float*> places = model_->StoredValues();
  if (state.size() != places.size() ||
      !std::ranges::all_of(state, [](float value) { return std::isfinite(value); })) {
    throw std::invalid_argument("the gate is damaged: its parameters do not fit");
  }
  for (size_t i = 0; i < places.size(); ++i) *places[i] = state[i];
}

}  // namespace eyelid::vision
