#include "vision/gate/network.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "testing/random_gate.h"
#include "vision/gate/input_kernel.h"

namespace eyelid::vision {
namespace {

// Runs each test with the kernels of every instruction set that this processor has.
class Kernels : public testing::TestWithParam<int64_t> {
 protected:
  void SetUp() override {
    hwy::SetSupportedTargetsForTest(GetParam());
    ASSERT_EQ(KernelTarget(), hwy::TargetName(GetParam()));
  }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  static std::vector<uint8_t> ExpectExact(const Convolution& layer, const Activations& input) {
    Activations expected = layer.OutputFor(input);
    Activations actual = expected;
    ConvolveReference(layer, input, expected);
    PackedConvolution(layer).Run(input, actual);
    EXPECT_EQ(actual.values, expected.values)
        << input.width << " wide, " << layer.inputs << " inputs";
    return expected.values;
  }
};

INSTANTIATE_TEST_SUITE_P(EveryTarget, Kernels, testing::ValuesIn(RunnableKernelTargets()),
                         [](const auto& target) { return hwy::TargetName(target.param); });

TEST_P(Kernels, MatchTheReferenceAtEveryRaggedWidth) {
  Random random(1);
  std::set<uint8_t> values_seen;
  for (int width = 1; width <= 19; ++width) {
    for (const int stride : {1, 2}) {
      Activations input(width, random.Integer(1, 5), kInputGroup * random.Integer(1, 7));
      test::FillRandomly(input, random);
      const auto output =
          ExpectExact(test::RandomConvolution(input.channels, kOutputGroup * random.Integer(1, 4),
                                              stride, random),
                      input);
      values_seen.insert(output.begin(), output.end());
    }
  }
  EXPECT_EQ(values_seen.size(), kMaxActivation + 1);
}

TEST_P(Kernels, MatchTheReferenceAtTheExtremes) {
  Random random(2);
  const Activations input(5, 2, 256, kMaxActivation);
  for (const int weight : {-128, 127}) {
    for (const float scale : {3e-6F, -3e-6F, 1e30F}) {
      Convolution layer = test::RandomConvolution(input.channels, kOutputGroup, 1, random);
      std::ranges::fill(layer.weights, static_cast<int8_t>(weight));
      std::ranges::fill(layer.scale, scale);
      ExpectExact(layer, input);
    }
  }
}

TEST_P(Kernels, RoundHalvesToEven) {
  Random random(3);
  Convolution layer = test::RandomConvolution(kInputGroup, kOutputGroup, 1, random);
  layer.bias = {-1, 1, 3, 5, 7, 253, 255, 257};
  std::ranges::fill(layer.scale, 0.5F);
  const Activations input(1, 1, kInputGroup);
  Activations output = layer.OutputFor(input);
  PackedConvolution(layer).Run(input, output);
  EXPECT_EQ(std::vector<int>(output.At(0, 0), output.At(1, 0)),
            std::vector({0, 0, 2, 2, 4, 126, 127, 127}));
  ExpectExact(layer, input);
}

TEST_P(Kernels, GiveAWholeGateTheReferencesLogits) {
  Random random(4);
  Network network(test::RandomGate(random));
  Activations input = BlankInput();
  test::FillRandomly(input, random);
  const CellScores logits = network.Score(input);
  EXPECT_EQ(logits, network.ScoreByReference(input));
  EXPECT_GT(std::set(logits.begin(), logits.end()).size(), logits.size() / 2);
}

std::vector<int> InputByDefinition(const View& view, const Gains& gains, int x, int y) {
  const auto encode = [](int difference) { return std::clamp(64 + difference, 1, 127); };
  std::vector<int> values(kInputChannels);
  int largest = 0;
  for (int colour = 0; colour < Image::kChannels; ++colour) {
    const int now = view.thumbnail.At(x, y)[colour];
    const int difference =
        now - std::min(255, (view.background.At(x, y)[colour] * gains[colour] + 128) / 256);
    largest = std::max(largest, std::abs(difference));
    values[colour] = now / 2;
    values[3 + colour] = encode(difference);
  }
  const int temporal_noise = view.temporal_noise[y * kThumbnailWidth + x];
  values[6] = encode(largest * (1536 / (2 + temporal_noise)) / 256);
  values[7] = encode(4 * temporal_noise);
  return values;
}

// Stored gates were trained on this encoding, so it must never change.
TEST_P(Kernels, EncodeEveryPixelAsDefined) {
  Random random(6);
  View view;
  for (auto* levels : {&view.thumbnail.pixels, &view.background.pixels, &view.temporal_noise})
    std::ranges::generate(*levels, [&] { return random.Integer(0, 255); });
  for (const Gains& gains : {Gains{256, 240, 301}, Gains{4, 16'576, 0}}) {
    Activations input = BlankInput();
    EncodeWithGains(view, gains, input);
    for (int pixel = 0; pixel < kThumbnailWidth * kThumbnailHeight; ++pixel) {
      const auto [y, x] = std::div(pixel, kThumbnailWidth);
      ASSERT_EQ(std::vector<int>(input.At(x, y), input.At(x + 1, y)),
                InputByDefinition(view, gains, x, y));
    }
  }
}

TEST(GateWeights, RefuseWhatTheKernelsCouldNotRunSafely) {
  const std::vector<void (*)(GateWeights&)> damages = {
      [](GateWeights& gate) { gate.layers[1].weights.pop_back(); },
      [](GateWeights& gate) { gate.layers[0].stride = 1; },
      [](GateWeights& gate) { gate.layers[4].stride = 2; },
      [](GateWeights& gate) { gate.layers[2].scale[0] = NAN; },
      [](GateWeights& gate) { gate.layers[2].bias[0] = INT32_MIN; },
      [](GateWeights& gate) { gate.layers.erase(gate.layers.begin() + 1); },
      [](GateWeights& gate) { gate.head.clear(); }};
  for (const auto damage : damages) {
    Random random(5);
    GateWeights gate = test::RandomGate(random);
    damage(gate);
    EXPECT_THROW(gate.Validate(), std::invalid_argument);
  }
}

}  // namespace
}  // namespace eyelid::vision
