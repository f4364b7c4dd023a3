#include "vision/train/float_gate.h"

#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <torch/optim/adamw.h>

#include <array>
#include <cmath>
#include <functional>
#include <future>
#include <numbers>
#include <stdexcept>

#include "base/heap.h"
#include "vision/train/backbone_tensors.h"

namespace eyelid::vision {
namespace {

using at::Tensor;

constexpr double kPeakRate = 2e-2;
constexpr double kWarmUpShare = 0.2;
constexpr double kWeightDecay = 1e-2;
constexpr float kInitialLogit = -3;  // Nearly every cell is empty.
// One false cell costs a call, so quiet cells weigh more, and each picture's worst once again.
constexpr double kQuietWeight = 10;
constexpr double kWorstCellWeight = 2;
constexpr int kCalibrationBatches = 4;
// The offset of a subject's centre from the cell's, and the logarithms of its sides, in cells.
constexpr int kBoxTerms = 4;
constexpr double kBoxWeight = 1;
constexpr double kImitationWeight = 2;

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

template <typename Choose>
Tensor ToMask(const Batch& batch, Choose choose) {
  std::vector<float> mask;
  for (const Targets& targets : batch.targets) {
    const CellMask cells = std::invoke(choose, targets);
    for (int cell = 0; cell < kCellCount; ++cell) mask.push_back(cells[cell] ? 1 : 0);
  }
  return at::tensor(mask).view({-1, kCellCount});
}

CellMask AroundSubjects(const Targets& targets) {
  CellMask cells;
  for (const Box& subject : targets.subjects) cells |= CellsUnder(subject);
  return Dilate(cells);
}

Tensor ToBoxTerms(const Batch& batch) {
  constexpr float kMinSide = 0.1F;
  const Tensor terms = at::zeros({std::ssize(batch.targets), kBoxTerms, kCellCount});
  auto values = terms.accessor<float, 3>();
  for (int picture = 0; picture < std::ssize(batch.targets); ++picture) {
    for (const Box& box : batch.targets[picture].subjects) {
      const CellMask centre = CentreCells(box);
      for (int cell = 0; cell < kCellCount; ++cell) {
        if (!centre[cell]) continue;
        const auto [row, column] = std::div(cell, kCellColumns);
        values[picture][0][cell] = box.CentreX() * kCellColumns - static_cast<float>(column) - 0.5F;
        values[picture][1][cell] = box.CentreY() * kCellRows - static_cast<float>(row) - 0.5F;
        values[picture][2][cell] = std::log(std::max(box.width * kCellColumns, kMinSide));
        values[picture][3][cell] = std::log(std::max(box.height * kCellRows, kMinSide));
      }
    }
  }
  return terms;
}

// The mean, over the masked cells and all channels, of an error that is [picture][channel][cell].
Tensor MaskedMean(const Tensor& error, const Tensor& mask) {
  return (error.mean(1) * mask).sum() / mask.sum().clamp_min(1);
}

Tensor InHalves(const Tensor& tensor) { return tensor.to(at::kHalf).to(at::kFloat); }

std::vector<float> ToVector(const Tensor& tensor) {
  const Tensor flat = tensor.contiguous();
  return {flat.data_ptr<float>(), flat.data_ptr<float>() + flat.numel()};
}

CellScores ToScores(const Tensor& logits) {
  CellScores scores{};
  std::ranges::copy(ToVector(logits), scores.begin());
  return scores;
}

struct Step {
  std::vector<Activations> inputs;
  Tensor fire;
  Tensor quiet;
  Tensor box_terms;  // Only for a loss that has them.
  Tensor imitated;   // Only with a mentor: where,
  Tensor model;      // and its features.
};

Tensor ObjectnessLoss(const Tensor& logits, const Step& step) {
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

  // The filters and bias of one convolution that does the work of this and its batch norm.
  [[nodiscard]] std::pair<Tensor, Tensor> Folded() const {
    const Tensor scale = gain / (variance + kNormEpsilon).sqrt();
    return {filters * scale.view({-1, 1, 1, 1}), offset - mean * scale};
  }

  Tensor operator()(const Tensor& x) const {
    const auto [folded, bias] = Folded();
    return at::conv2d(x, folded, bias, shape.stride, 1).relu_();
  }

  [[nodiscard]] BackboneLayer ForTraining() const {
    const auto trained = [](const Tensor& tensor) {
      tensor.mutable_grad() = at::zeros_like(tensor);
      return BackboneLayer::Parameter{tensor.data_ptr<float>(), tensor.grad().data_ptr<float>()};
    };
    return {shape,           trained(filters),       trained(gain),
            trained(offset), mean.data_ptr<float>(), variance.data_ptr<float>()};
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
  [[nodiscard]] Tensor Features(Tensor x) const {
    for (const Layer& layer : layers) x = layer(x);
    return x;
  }
  [[nodiscard]] Tensor Logits(const Tensor& features) const {
    return (features.permute({0, 2, 3, 1}).matmul(head.flatten()) + head_bias).flatten(1);
  }

  [[nodiscard]] Tensor Loss(const Tensor& features, const Step& step) const {
    Tensor loss = ObjectnessLoss(Logits(features), step);
    if (step.box_terms.defined()) {
      const Tensor error = at::conv2d(features, box_head).flatten(2) - step.box_terms;
      loss = loss + kBoxWeight * MaskedMean(error.abs(), step.fire);
    }
    if (step.model.defined()) {
      const Tensor error = (at::conv2d(features, adapter) - step.model).flatten(2);
      loss = loss + kImitationWeight * MaskedMean(error.square(), step.imitated);
    }
    return loss;
  }

  [[nodiscard]] FloatWeights Fold(BatchSampler& source) const {
    const at::NoGradGuard no_gradients;
    std::vector<Tensor> peaks(layers.size(), at::zeros(1));
    for (int batch = 0; batch < kCalibrationBatches; ++batch) {
      Tensor x = ToTensor(source.Draw().inputs);
      for (size_t i = 0; i < layers.size(); ++i) {
        x = layers[i](x);
        peaks[i] = at::maximum(peaks[i], x.amax({0, 2, 3}));
      }
    }
    FloatWeights weights{.head = ToVector(head), .head_bias = head_bias.item<float>()};
    for (size_t i = 0; i < layers.size(); ++i) {
      const auto [filters, bias] = layers[i].Folded();
      weights.layers.push_back({.inputs = static_cast<int>(filters.size(1)),
                                .outputs = layers[i].shape.outputs,
                                .stride = layers[i].shape.stride,
                                .weights = ToVector(filters.permute({0, 2, 3, 1})),
                                .bias = ToVector(bias),
                                .peaks = ToVector(peaks[i])});
    }
    return weights;
  }

  [[nodiscard]] std::vector<Tensor> Lasting() const {
    std::vector<Tensor> tensors = {head, head_bias};
    for (const Layer& layer : layers) {
      tensors.insert(tensors.end(),
                     {layer.filters, layer.gain, layer.offset, layer.mean, layer.variance});
    }
    return tensors;
  }

  std::vector<Layer> layers;
  Tensor head;
  Tensor head_bias;
  // These serve only in training.
  Tensor box_head;
  Tensor adapter;  // From our channels to a mentor's.
};

FloatGate::FloatGate(const TrainingConfig& recipe, Random& random)
    : recipe_(recipe), parameters_(std::make_unique<Parameters>()) {
  KeepFreedMemory();
  int channels = kInputChannels;
  for (const LayerShape& shape : ShapeOf(recipe.size)) {
    parameters_->layers.emplace_back(channels, shape, random);
    channels = shape.outputs;
  }
  parameters_->head = RandomFilters(1, channels, 1, random);
  parameters_->head_bias = at::full(1, kInitialLogit).requires_grad_();
  parameters_->box_head = RandomFilters(kBoxTerms, channels, 1, random);
  parameters_->adapter =
      RandomFilters(ShapeOf(GateSize::kLarge).back().outputs, channels, 1, random);
}

FloatGate::~FloatGate() = default;

FloatWeights FloatGate::Train(std::span<const Example> examples, int steps, Random& random,
                              const FloatGate* mentor) {
  const OneThread one_thread;
  std::vector<Tensor> trained = parameters_->Lasting();
  std::erase_if(trained, [](const Tensor& tensor) { return !tensor.requires_grad(); });
  trained.insert(trained.end(), {parameters_->box_head, parameters_->adapter});
  torch::optim::AdamW optimiser(trained, torch::optim::AdamWOptions().weight_decay(kWeightDecay));

  std::vector<BackboneLayer> layers(parameters_->layers.size());
  std::ranges::transform(parameters_->layers, layers.begin(), &Layer::ForTraining);
  Backbone backbone(layers);

  BatchSampler source(examples, recipe_.augmentation, random);
  std::array<BackboneInput, 2> loaded;  // One is filled while the other is in use.
  const auto prepare = [&](int step) {
    Batch batch = source.Draw();
    loaded[step % 2].Load(batch.inputs);
    return Step{.inputs = std::move(batch.inputs),
                .fire = ToMask(batch, &Targets::positive),
                .quiet = ToMask(batch, &Targets::negative),
                .box_terms = recipe_.loss == Loss::kWithBoxes ? ToBoxTerms(batch) : Tensor(),
                .imitated = mentor != nullptr ? ToMask(batch, AroundSubjects) : Tensor()};
  };
  std::future<Step> next = std::async(std::launch::async, prepare, 0);
  for (int i = 0; i < steps; ++i) {
    Step step = next.get();
    if (i + 1 < steps) next = std::async(std::launch::async, prepare, i + 1);
    if (mentor != nullptr) {
      const at::NoGradGuard no_gradients;
      step.model = mentor->parameters_->Features(ToTensor(step.inputs));
    }
    optimiser.param_groups()[0].options().set_lr(LearningRate(i, steps));
    optimiser.zero_grad(false);  // The trunk holds on to where the gradients are.
    const Tensor features = AsTensor(backbone.Forward(loaded[i % 2]))
                                .contiguous(at::MemoryFormat::ChannelsLast)
                                .requires_grad_();
    parameters_->Loss(features, step).backward();
    AsTensor(backbone.gradient()).copy_(features.grad());
    backbone.Backward();
    optimiser.step();
  }
  const FloatWeights weights = parameters_->Fold(source);
  return recipe_.augmentation == Augmentation::kPlain ? WithoutBackground(weights) : weights;
}

CellScores FloatGate::Score(const Activations& input) const {
  const OneThread one_thread;
  const at::NoGradGuard no_gradients;
  return ToScores(parameters_->Logits(parameters_->Features(ToTensor({&input, 1}))));
}

CellScores FloatGate::ScoreInFp16(const Activations& input) const {
  const OneThread one_thread;
  const at::NoGradGuard no_gradients;
  Tensor x = ToTensor({&input, 1});
  for (const Layer& layer : parameters_->layers) {
    const auto [filters, bias] = layer.Folded();
    x = InHalves(at::conv2d(x, InHalves(filters), InHalves(bias), layer.shape.stride, 1).relu_());
  }
  return ToScores(
      InHalves(at::conv2d(x, InHalves(parameters_->head), InHalves(parameters_->head_bias))));
}

std::vector<float> FloatGate::State() const {
  std::vector<float> state;
  for (const Tensor& tensor : parameters_->Lasting())
    std::ranges::copy(ToVector(tensor), std::back_inserter(state));
  return state;
}

void FloatGate::Restore(std::span<const float> state) {
  if (state.size() != State().size() ||
      !std::ranges::all_of(state, [](float value) { return std::isfinite(value); })) {
    throw std::invalid_argument("the gate is damaged: its parameters do not fit");
  }
  const at::NoGradGuard no_gradients;
  for (const Tensor& tensor : parameters_->Lasting()) {
    tensor.copy_(
        at::tensor(at::ArrayRef<float>(state.data(), tensor.numel())).view(tensor.sizes()));
    state = state.subspan(tensor.numel());
  }
}

}  // namespace eyelid::vision
