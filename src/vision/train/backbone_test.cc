#include "vision/train/backbone.h"

#include <ATen/ATen.h>

#include "testing/every_target.h"
#include "testing/random_gate.h"
#include "vision/train/backbone_tensors.h"
#include "vision/train/quantise.h"

namespace eyelid::vision {
namespace {

using at::Tensor;

// Sums in another order put a few values on the other side of a ReLU.
void ExpectClose(const Tensor& ours, const Tensor& theirs) {
  EXPECT_LT(((ours - theirs).norm() / theirs.norm()).item<float>(), 1e-2);
}

TEST(Backbone, AgreesWithAutogradOnEveryTarget) {
  at::manual_seed(1);
  Random random(1);
  std::vector<Activations> inputs(kBatchSize, BlankInput());
  for (Activations& input : inputs) test::FillRandomly(input, random);
  Tensor features = ToTensor(inputs);
  std::vector<Tensor> trained;
  std::vector<Tensor> statistics;
  for (const auto [outputs, stride] : ShapeOf(GateSize::kMedium)) {
    const Tensor filters = at::randn({outputs, features.size(1), kKernelSide, kKernelSide})
                               .contiguous(at::MemoryFormat::ChannelsLast);
    for (const Tensor& tensor : {filters, at::rand(outputs) + 0.5, at::randn(outputs) / 2})
      trained.push_back(tensor.requires_grad_());
    statistics.insert(statistics.end(), {at::zeros(outputs), at::zeros(outputs)});
    features = at::batch_norm(at::conv2d(features, filters, {}, stride, 1), trained.end()[-2],
                              trained.back(), statistics.end()[-2], statistics.back(), true,
                              kNormMomentum, kNormEpsilon, false)
                   .relu();
  }
  // With no step at the last ReLU, where one value on the other side would matter most.
  const Tensor gradient = at::rand_like(features) * features.detach();
  features.backward(gradient);

  test::OnEveryTarget([&] {
    std::vector<Tensor> gradients(trained.size());
    std::vector<Tensor> running(statistics.size());
    const auto own = [&](size_t i) {
      gradients[i] = at::zeros_like(trained[i]);
      return BackboneLayer::Parameter{trained[i].data_ptr<float>(), gradients[i].data_ptr<float>()};
    };
    const auto fresh = [&](size_t i) {
      return (running[i] = at::zeros_like(statistics[i])).data_ptr<float>();
    };
    std::vector<BackboneLayer> layers;
    for (const LayerShape& shape : ShapeOf(GateSize::kMedium)) {
      const size_t i = layers.size();
      layers.push_back(
          {shape, own(3 * i), own(3 * i + 1), own(3 * i + 2), fresh(2 * i), fresh(2 * i + 1)});
    }
    Backbone backbone(layers);
    BackboneInput input;
    input.Load(inputs);
    ExpectClose(AsTensor(backbone.Forward(input)), features);
    AsTensor(backbone.gradient()).copy_(gradient);
    backbone.Backward();
    for (size_t i = 0; i < trained.size(); ++i) ExpectClose(gradients[i], trained[i].grad());
    for (size_t i = 0; i < running.size(); ++i) ExpectClose(running[i], statistics[i]);
  });
}

}  // namespace
}  // namespace eyelid::vision
