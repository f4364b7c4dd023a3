// Checks the gradients and the optimiser, which we write ourselves, against LibTorch's.

#include <ATen/ATen.h>
#include <torch/optim/adamw.h>

#include "testing/every_target.h"
#include "testing/random_gate.h"
#include "vision/train/heads.h"
#include "vision/train/quantise.h"

namespace eyelid::vision {
namespace {

using at::Tensor;

// Tensors of maps are [picture][channel][row][column].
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

// The tensor shares the map's values.
Tensor AsTensor(const BatchMap& map) {
  return at::from_blob(const_cast<float*>(map.At(0, 0)),
                       {kBatchSize, map.channels, map.height, map.width},
                       {1, kBatchSize, map.RowStride(), map.PixelStride()});
}

Tensor Trainable(const Parameter& parameter) {
  return at::tensor(parameter.values).requires_grad_();
}

// Sums in another order put a few values on the other side of a ReLU, hence the default tolerance.
void ExpectClose(const Tensor& ours, const Tensor& theirs, float tolerance = 1e-2F) {
  EXPECT_LT(((ours - theirs).norm() / theirs.norm()).item<float>(), tolerance);
}

TEST(Backbone, AgreesWithAutogradOnEveryTarget) {
  at::manual_seed(1);
  Random random(1);
  std::vector<Activations> inputs(kBatchSize, BlankInput());
  for (Activations& input : inputs) test::FillRandomly(input, random);
  Tensor features = ToTensor(inputs);
  Tensor inferred = features;
  std::vector<BackboneLayer> untrained;
  std::vector<std::array<Tensor, 5>> theirs;
  for (const LayerShape& shape : ShapeOf(GateSize::kMedium)) {
    BackboneLayer& layer = untrained.emplace_back(features.size(1), shape, random);
    for (float& gain : layer.gain.values) gain = random.Uniform(0.5F, 1.5F);
    for (float& offset : layer.offset.values) offset = random.Uniform(-1, 1);
    const std::array<Tensor, 5> tensors = {Trainable(layer.filters), Trainable(layer.gain),
                                           Trainable(layer.offset), at::tensor(layer.running_mean),
                                           at::tensor(layer.running_variance)};
    const auto apply = [&](const Tensor& x, bool training) {
      const auto& [filters, gain, offset, mean, variance] = tensors;
      const Tensor sums = at::conv2d(
          x, filters.view({shape.outputs, kKernelSide, kKernelSide, -1}).permute({0, 3, 1, 2}), {},
          shape.stride, 1);
      return at::batch_norm(sums, gain, offset, mean, variance, training, kNormMomentum,
                            kNormEpsilon, false)
          .relu();
    };
    features = apply(features, true);
    inferred = apply(inferred, false);
    theirs.push_back(tensors);
  }
  // The gradient has no step at the last ReLU, where one value on the other side would matter most.
  const Tensor gradient = at::rand_like(features) * features.detach();
  features.backward(gradient);

  test::OnEveryTarget([&] {
    std::vector<BackboneLayer> layers = untrained;
    Backbone backbone(layers);
    BackboneInput input;
    input.Load(inputs);
    ExpectClose(AsTensor(backbone.Forward(input)), features);
    AsTensor(backbone.gradient()).copy_(gradient);
    backbone.Backward();
    for (size_t i = 0; i < layers.size(); ++i) {
      const auto& [filters, gain, offset, mean, variance] = theirs[i];
      ExpectClose(at::tensor(layers[i].filters.gradient), filters.grad());
      ExpectClose(at::tensor(layers[i].gain.gradient), gain.grad());
      ExpectClose(at::tensor(layers[i].offset.gradient), offset.grad());
      ExpectClose(at::tensor(layers[i].running_mean), mean);
      ExpectClose(at::tensor(layers[i].running_variance), variance);
    }
    ExpectClose(AsTensor(backbone.Infer(input)), inferred);
  });
}

// A mask of each picture's cells, as [picture][cell].
Tensor ToMask(const std::vector<Targets>& batch,
              const std::function<CellMask(const Targets&)>& choose) {
  std::vector<float> mask;
  for (const Targets& targets : batch) {
    for (int cell = 0; cell < kCellCount; ++cell) mask.push_back(choose(targets)[cell] ? 1 : 0);
  }
  return at::tensor(mask).view({-1, kCellCount});
}

TEST(Heads, AgreeWithAutogradOnEveryTermOfTheLoss) {
  constexpr int kChannels = 24;
  constexpr float kTolerance = 1e-4F;
  constexpr Box kSubject{0.31F, 0.4F, 0.2F, 0.3F};
  at::manual_seed(1);
  Random random(1);
  std::vector<Targets> targets(kBatchSize);
  for (int picture = 1; picture < kBatchSize; picture += 2) targets[picture].AddSubject(kSubject);
  targets[2].Ignore(kWholePicture);
  const BatchMap features(kCellColumns, kCellRows, kChannels);
  const BatchMap mentor(kCellColumns, kCellRows, ShapeOf(GateSize::kLarge).back().outputs);
  AsTensor(features).uniform_();
  AsTensor(features)[0].zero_();  // All of this picture's cells tie for the worst.
  AsTensor(mentor).uniform_();
  Heads heads(kChannels, random);
  BatchMap gradient = features;
  heads.Backward(features, targets, Loss::kWithBoxes, &mentor, gradient);

  const Tensor x = AsTensor(features).contiguous().requires_grad_();
  const Tensor objectness = Trainable(heads.objectness);
  const Tensor bias = Trainable(heads.objectness_bias);
  const Tensor boxes = Trainable(heads.boxes);
  const Tensor adapter = Trainable(heads.adapter);
  const auto apply = [&](const Tensor& head) {
    return head.view({-1, kChannels}).matmul(x.flatten(2));
  };
  const auto mean = [](const Tensor& values, const Tensor& mask) {
    return (values * mask).sum() / mask.sum();
  };
  const Tensor positive = ToMask(targets, &Targets::positive);
  const Tensor negative = ToMask(targets, &Targets::negative);
  const Tensor around = ToMask(targets, [&](const Targets& one) {
    return one.subjects.empty() ? CellMask() : Dilate(CellsUnder(kSubject));
  });
  const Tensor cells = at::arange(kCellCount, at::kFloat);
  const Tensor terms =
      at::stack({kSubject.CentreX() * kCellColumns - cells % kCellColumns - 0.5,
                 kSubject.CentreY() * kCellRows - (cells / kCellColumns).floor() - 0.5,
                 at::full_like(cells, kSubject.width * kCellColumns).log(),
                 at::full_like(cells, kSubject.height * kCellRows).log()});
  const Tensor logits = apply(objectness).squeeze(1) + bias;
  const Tensor loss =
      mean(at::softplus(-logits), positive) + 10 * mean(at::softplus(logits), negative) +
      2 * (at::softplus(logits) * negative).amax(1).mean() +
      mean((apply(boxes) - terms).abs().mean(1), positive) +
      2 * mean((apply(adapter) - AsTensor(mentor).flatten(2)).square().mean(1), around);
  loss.backward();

  ExpectClose(AsTensor(gradient), x.grad(), kTolerance);
  ExpectClose(at::tensor(heads.objectness.gradient), objectness.grad(), kTolerance);
  ExpectClose(at::tensor(heads.objectness_bias.gradient), bias.grad(), kTolerance);
  ExpectClose(at::tensor(heads.boxes.gradient), boxes.grad(), kTolerance);
  ExpectClose(at::tensor(heads.adapter.gradient), adapter.grad(), kTolerance);
}

TEST(AdamW, TakesTheSameStepsAsLibTorch) {
  constexpr double kRate = 0.05;
  Random random(1);
  Parameter ours = Parameter::RandomFilters(4, 8, random);
  const Tensor theirs = Trainable(ours);
  AdamW our_optimiser(std::array{&ours});
  torch::optim::AdamW their_optimiser({theirs}, torch::optim::AdamWOptions(kRate));
  for (int step = 0; step < 30; ++step) {
    for (float& gradient : ours.gradient) gradient = random.Uniform(-1, 2);
    theirs.mutable_grad() = at::tensor(ours.gradient);
    our_optimiser.Step(kRate);
    their_optimiser.step();
  }
  ExpectClose(at::tensor(ours.values), theirs, 1e-4F);
}

}  // namespace
}  // namespace eyelid::vision
