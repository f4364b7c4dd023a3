#include "learn/float_gate.h"

#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <torch/optim/adamw.h>

#include <array>
#include <cmath>
#include <future>
#include <numbers>

#include "gate/input.h"

namespace eyelid {
namespace {

using at::Tensor;

constexpr double kPeakRate = 2e-2;
constexpr double kWarmUpShare = 0.2;
constexpr double kWeightDecay = 1e-2;
constexpr double kNormMomentum = 0.1;
constexpr double kNormEpsilon = 1e-5;
constexpr float kInitialLogit = -3;  // Nearly every cell is empty.
// One false cell costs a call, so quiet cells weigh more, and each picture's worst once again.
constexpr double kQuietWeight = 10;
constexpr double kWorstCellWeight = 2;
constexpr int kCalibrationBatches = 4;

// Sums depend on how they are divided among threads, and a seed must give the same gate whatever
// the machine's cores. A network this small gains little from more threads anyway.
class OneThread {
 public:
  OneThread() { at::set_num_threads(1); }
  OneThread(const OneThread&) = delete;
  OneThread& operator=(const OneThread&) = delete;
  ~OneThread() { at::set_num_threads(before_); }

 private:
  int before_ = at::get_num_threads();
};

double LearningRate(int step, int steps) {
  const double done = (step + 0.5) / steps;
  if (done < kWarmUpShare) return kPeakRate * done / kWarmUpShare;
  return kPeakRate * (1 + std::cos(std::numbers::pi * (done - kWarmUpShare) / (1 - kWarmUpShare))) /
         2;
}

Tensor RandomFilters(int64_t outputs, int64_t inputs, int64_t side, Random& random) {
  std::vector<float> values(outputs * side * side * inputs);
  const float bound = 1 / std::sqrt(static_cast<float>(side * side * inputs));
  for (float& value : values) value = random.Uniform(-bound, bound);
  return at::tensor(values)
      .view({outputs, side, side, inputs})
      .permute({0, 3, 1, 2})
      .detach()
      .requires_grad_();
}

Tensor ToTensor(std::span<const Activations> inputs) {
  const Tensor tensor =
      at::empty({std::ssize(inputs), kThumbnailHeight, kThumbnailWidth, kInputChannels});
  auto* target = tensor.data_ptr<float>();
  for (const Activations& input : inputs) {
    for (int y = 0; y < kThumbnailHeight; ++y) {
      target = std::transform(
          input.At(0, y), input.At(kThumbnailWidth, y), target,
          [](uint8_t value) { return static_cast<float>(value - kInputZero) * kInputStep; });
    }
  }
  return tensor.permute({0, 3, 1, 2});
}

Tensor ToMask(const Batch& batch, Cells Targets::* cells) {
  std::vector<float> mask;
  for (const Targets& targets : batch.targets) {
    for (int cell = 0; cell < kCellCount; ++cell) mask.push_back((targets.*cells)[cell] ? 1 : 0);
  }
  return at::tensor(mask).view({-1, kCellCount});
}

std::vector<float> ToVector(const Tensor& tensor) {
  const Tensor flat = tensor.contiguous();
  return {flat.data_ptr<float>(), flat.data_ptr<float>() + flat.numel()};
}

struct Step {
  Tensor inputs;
  Tensor fire;
  Tensor quiet;
};

Tensor Loss(const Tensor& logits, const Step& step) {
  const Tensor missed = at::softplus(-logits) * step.fire;
  const Tensor false_alarms = at::softplus(logits) * step.quiet;
  return missed.sum() / step.fire.sum().clamp_min(1) +
         kQuietWeight * false_alarms.sum() / step.quiet.sum().clamp_min(1) +
         kWorstCellWeight * false_alarms.amax(1).mean();
}

struct Layer {
  Layer(int inputs, LayerShape layer_shape, Random& random)
      : shape(layer_shape),
        filters(RandomFilters(shape.outputs, inputs, kKernelSide, random)),
        gain(at::ones(shape.outputs).requires_grad_()),
        offset(at::zeros(shape.outputs).requires_grad_()),
        mean(at::zeros(shape.outputs)),
        variance(at::ones(shape.outputs)) {}

  Tensor operator()(const Tensor& x, bool training) const {
    return at::batch_norm(at::conv2d(x, filters, {}, shape.stride, 1), gain, offset, mean, variance,
                          training, kNormMomentum, kNormEpsilon, false)
        .relu_();
  }

  [[nodiscard]] FloatWeights::Layer Folded(const Tensor& peaks) const {
    const Tensor scale = gain / (variance + kNormEpsilon).sqrt();
    return {.inputs = static_cast<int>(filters.size(1)),
            .outputs = shape.outputs,
            .stride = shape.stride,
            .weights = ToVector((filters * scale.view({-1, 1, 1, 1})).permute({0, 2, 3, 1})),
            .bias = ToVector(offset - mean * scale),
            .peaks = ToVector(peaks)};
  }

  LayerShape shape;
  Tensor filters;
  Tensor gain;
  Tensor offset;
  Tensor mean;
  Tensor variance;
};

}  // namespace

struct FloatGate::Parameters {
  [[nodiscard]] Tensor Logits(Tensor x, bool training) const {
    for (const Layer& layer : layers) x = layer(x, training);
    return at::conv2d(x, head, head_bias).flatten(1);
  }

  [[nodiscard]] FloatWeights Fold(const std::function<Batch()>& draw) const {
    const at::NoGradGuard no_gradients;
    std::vector<Tensor> peaks(layers.size(), at::zeros(1));
    for (int batch = 0; batch < kCalibrationBatches; ++batch) {
      Tensor x = ToTensor(draw().inputs);
      for (size_t i = 0; i < layers.size(); ++i) {
        x = layers[i](x, false);
        peaks[i] = at::maximum(peaks[i], x.amax({0, 2, 3}));
      }
    }
    FloatWeights weights{.head = ToVector(head), .head_bias = head_bias.item<float>()};
    for (size_t i = 0; i < layers.size(); ++i) weights.layers.push_back(layers[i].Folded(peaks[i]));
    return weights;
  }

  std::vector<Layer> layers;
  Tensor head;
  Tensor head_bias;
};

FloatGate::FloatGate(Random& random) : parameters_(std::make_unique<Parameters>()) {
  int channels = kInputChannels;
  for (const LayerShape& shape : kGateShape) {
    parameters_->layers.emplace_back(channels, shape, random);
    channels = shape.outputs;
  }
  parameters_->head = RandomFilters(1, channels, 1, random);
  parameters_->head_bias = at::full(1, kInitialLogit).requires_grad_();
}

FloatGate::~FloatGate() = default;

FloatWeights FloatGate::Train(int steps, const std::function<Batch()>& draw) {
  const OneThread one_thread;
  std::vector<Tensor> trained = {parameters_->head, parameters_->head_bias};
  for (const Layer& layer : parameters_->layers) {
    trained.insert(trained.end(), {layer.filters, layer.gain, layer.offset});
  }
  torch::optim::AdamW optimiser(trained, torch::optim::AdamWOptions().weight_decay(kWeightDecay));
  const auto prepare = [&] {
    const Batch batch = draw();
    return Step{.inputs = ToTensor(batch.inputs),
                .fire = ToMask(batch, &Targets::fire),
                .quiet = ToMask(batch, &Targets::quiet)};
  };
  std::future<Step> next = std::async(std::launch::async, prepare);
  for (int i = 0; i < steps; ++i) {
    const Step step = next.get();
    if (i + 1 < steps) next = std::async(std::launch::async, prepare);
    optimiser.param_groups()[0].options().set_lr(LearningRate(i, steps));
    optimiser.zero_grad();
    Loss(parameters_->Logits(step.inputs, true), step).backward();
    optimiser.step();
  }
  return parameters_->Fold(draw);
}

CellScores FloatGate::Score(const Activations& input) const {
  const at::NoGradGuard no_gradients;
  CellScores logits{};
  std::ranges::copy(ToVector(parameters_->Logits(ToTensor({&input, 1}), false)), logits.begin());
  return logits;
}

}  // namespace eyelid
