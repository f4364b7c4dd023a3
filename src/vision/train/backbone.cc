#include "vision/train/backbone.h"

#include <cmath>
#include <future>
#include <numeric>

#include "vision/train/backbone_kernels.h"

namespace eyelid::vision {
namespace {

Stencil ForwardStencil(const BackboneLayer& layer, const BatchMap& input) {
  Stencil stencil{.from = {.step = layer.shape.stride}};
  for (int tap = 0; tap < kFilterTaps; ++tap)
    stencil.offsets.push_back(input.Offset(tap % kKernelSide, tap / kKernelSide) -
                              input.Offset(1, 1));
  const int window = kFilterTaps * input.channels;
  for (int i = 0; i < window; ++i) {
    for (int output = 0; output < layer.shape.outputs; ++output)
      stencil.weights.push_back(layer.filters.values[output * window + i]);
  }
  return stencil;
}

// At a stride of two, each of the input's four lattices is reached by other taps of the filters.
Stencil BackwardStencil(const BackboneLayer& layer, const BatchMap& gradient, int inputs,
                        Lattice lattice) {
  Stencil stencil{.to = lattice};
  for (int tap = 0; tap < kFilterTaps; ++tap) {
    const int across = lattice.x + 1 - tap % kKernelSide;
    const int down = lattice.y + 1 - tap / kKernelSide;
    if (across % lattice.step != 0 || down % lattice.step != 0) continue;
    stencil.offsets.push_back(gradient.Offset(across / lattice.step, down / lattice.step) -
                              gradient.Offset(0, 0));
    for (ptrdiff_t output = 0; output < layer.shape.outputs; ++output) {
      const float* weights = &layer.filters.values[(output * kFilterTaps + tap) * inputs];
      stencil.weights.insert(stencil.weights.end(), weights, weights + inputs);
    }
  }
  return stencil;
}

double OverPictures(const PixelValues& sums, ptrdiff_t channel) {
  const auto first = sums.begin() + channel * kBatchSize;
  return std::accumulate(first, first + kBatchSize, 0.0);
}

void AppendChannel(double value, PixelValues& values) {
  values.insert(values.end(), kBatchSize, static_cast<float>(value));
}

}  // namespace

BackboneLayer::BackboneLayer(int input_channels, LayerShape layer_shape, Random& random)
    : inputs(input_channels),
      shape(layer_shape),
      filters(Parameter::RandomFilters(shape.outputs, size_t{kFilterTaps} * inputs, random)),
      gain(shape.outputs, 1),
      offset(shape.outputs, 0),
      running_mean(shape.outputs, 0),
      running_variance(shape.outputs, 1) {}

BackboneLayer::Affine BackboneLayer::RunningNorm(int channel) const {
  const auto scale = static_cast<float>(gain.values[channel] /
                                        std::sqrt(running_variance[channel] + kNormEpsilon));
  return {.scale = scale, .shift = offset.values[channel] - running_mean[channel] * scale};
}

void BackboneInput::Load(std::span<const Activations> inputs) {
  BestBackboneKernels().load_inputs(inputs, map);
}

Backbone::Backbone(std::span<BackboneLayer> layers) {
  stages_.reserve(layers.size());
  for (int shrunk = 1; BackboneLayer& layer : layers) {
    shrunk *= layer.shape.stride;
    stages_.push_back(
        {.layer = &layer,
         .sums = {kThumbnailWidth / shrunk, kThumbnailHeight / shrunk, layer.shape.outputs}});
  }
}

const BatchMap& Backbone::InputOf(size_t stage) const {
  return stage == 0 ? *input_ : stages_[stage - 1].outputs;
}

void Backbone::NormaliseByBatch(Stage& stage) {
  const BackboneKernels kernels = BestBackboneKernels();
  BackboneLayer& layer = *stage.layer;
  const double count = 1.0 * stage.sums.width * stage.sums.height * kBatchSize;
  PixelValues sums(stage.sums.PixelStride());
  PixelValues squares = sums;
  kernels.sum_moments(stage.sums, sums, squares);
  stage.mean.resize(layer.shape.outputs);
  stage.deviation.resize(layer.shape.outputs);

  for (int channel = 0; channel < layer.shape.outputs; ++channel) {
    const double mean = stage.mean[channel] = OverPictures(sums, channel) / count;
    const double variance = std::max(0.0, OverPictures(squares, channel) / count - mean * mean);
    stage.deviation[channel] = std::sqrt(variance + kNormEpsilon);
    const double factor = layer.gain.values[channel] / stage.deviation[channel];
    AppendChannel(factor, stage.scale);
    AppendChannel(layer.offset.values[channel] - mean * factor, stage.shift);
    for (const auto& [running, now] :
         {std::pair(&layer.running_mean[channel], mean),
          {&layer.running_variance[channel], variance * count / (count - 1)}})
      *running += static_cast<float>(kNormMomentum * (now - *running));
  }
}

void Backbone::NormaliseByRunning(Stage& stage) {
  for (int channel = 0; channel < stage.sums.channels; ++channel) {
    const auto [scale, shift] = stage.layer->RunningNorm(channel);
    AppendChannel(scale, stage.scale);
    AppendChannel(shift, stage.shift);
  }
}

void Backbone::NormaliseBackwards(Stage& stage) {
  const BackboneKernels kernels = BestBackboneKernels();
  BackboneLayer& layer = *stage.layer;
  const double count = 1.0 * stage.sums.width * stage.sums.height * kBatchSize;
  PixelValues sums(stage.sums.PixelStride());
  PixelValues products = sums;
  kernels.relu_gradient(stage.sums, stage.scale, stage.shift, stage.gradient, sums, products);
  PixelValues by_sums;
  PixelValues shift;
  for (int channel = 0; channel < layer.shape.outputs; ++channel) {
    const double mean = stage.mean[channel];
    const double deviation = stage.deviation[channel];
    const double of_offset = OverPictures(sums, channel);
    const double of_gain = (OverPictures(products, channel) - mean * of_offset) / deviation;
    layer.offset.gradient[channel] = static_cast<float>(of_offset);
    layer.gain.gradient[channel] = static_cast<float>(of_gain);
    // Each sum acts directly, through the deviation, and through the mean.
    const double factor = layer.gain.values[channel] / deviation;
    const double slope = -factor * of_gain / deviation / count;
    AppendChannel(slope, by_sums);
    AppendChannel(-slope * mean - factor * of_offset / count, shift);
  }
  kernels.norm_gradient(stage.sums, stage.scale, by_sums, shift, stage.gradient);
}

const BatchMap& Backbone::Run(const BackboneInput& input, Normaliser normalise) {
  const BackboneKernels kernels = BestBackboneKernels();
  input_ = &input.map;
  for (size_t i = 0; i < stages_.size(); ++i) {
    Stage& stage = stages_[i];
    kernels.convolve(ForwardStencil(*stage.layer, InputOf(i)), InputOf(i), stage.sums);
    stage.scale.clear();
    stage.shift.clear();
    normalise(stage);
    kernels.activate(stage.sums, stage.scale, stage.shift, stage.outputs);
  }
  return stages_.back().outputs;
}

const BatchMap& Backbone::Forward(const BackboneInput& input) {
  return Run(input, NormaliseByBatch);
}

const BatchMap& Backbone::Infer(const BackboneInput& input) {
  return Run(input, NormaliseByRunning);
}

void Backbone::Backward() {
  const BackboneKernels kernels = BestBackboneKernels();
  std::vector<std::future<void>> filters(stages_.size());  // No other step waits for these.
  for (size_t i = stages_.size(); i-- > 0;) {
    Stage& stage = stages_[i];
    const int stride = stage.layer->shape.stride;
    NormaliseBackwards(stage);
    filters[i] =
        std::async(i > 0 ? std::launch::async : std::launch::deferred, kernels.filter_gradient,
                   std::cref(InputOf(i)), std::cref(stage.gradient), stride,
                   stage.layer->filters.gradient.data());
    for (int phase = 0; i > 0 && phase < stride * stride; ++phase) {
      BatchMap& before = stages_[i - 1].gradient;
      kernels.convolve(BackwardStencil(*stage.layer, stage.gradient, before.channels,
                                       {phase % stride, phase / stride, stride}),
                       stage.gradient, before);
    }
  }
  for (std::future<void>& done : filters) done.get();
}

}  // namespace eyelid::vision
