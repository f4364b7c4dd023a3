#include "gate/convolution.h"

#include <cstring>
#include <utility>

// Highway compiles this file once for each instruction set, and picks one at run time. The
// one-lane fallback cannot split an int32 into bytes; the emulated 128-bit one stands in for it.
#define HWY_BROKEN_EMU128 0
#define HWY_COMPILE_ALL_ATTAINABLE
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gate/convolution.cc"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace eyelid::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// One lane for each output channel.
using Sums = hn::CappedTag<int32_t, kOutputGroup>;
using Weights = hn::Repartition<int8_t, Sums>;

constexpr size_t kGroupBytes = size_t{kOutputGroup} * kInputGroup;

// Adds to each lane the products of four inputs with that lane's four weights.
HWY_INLINE hn::Vec<Sums> Accumulate(hn::Vec<Sums> sums, const uint8_t* inputs,
                                    hn::Vec<Weights> weights) {
  const hn::Repartition<int16_t, Sums> pairs;
  const hn::Repartition<uint8_t, Sums> bytes;
  int32_t group = 0;
  std::memcpy(&group, inputs, sizeof(group));
  const auto products =
      hn::SatWidenMulPairwiseAdd(pairs, hn::BitCast(bytes, hn::Set(Sums(), group)), weights);
  return hn::Add(sums, hn::WidenMulPairwiseAdd(Sums(), products, hn::Set(pairs, 1)));
}

HWY_INLINE void Finish(hn::Vec<Sums> sums, const float* scale, uint8_t* output) {
  const hn::Rebind<float, Sums> floats;
  const hn::Rebind<uint8_t, Sums> bytes;
  const auto scaled = hn::Mul(hn::ConvertTo(floats, sums), hn::LoadU(floats, scale));
  const auto clamped = hn::Clamp(scaled, hn::Zero(floats), hn::Set(floats, kLargestActivation));
  hn::StoreU(hn::DemoteTo(bytes, hn::NearestInt(clamped)), bytes, output);
}

// One vector of channels for four pixels of a row, which share each load of weights. Pixels past
// the end of the row repeat its last one.
HWY_INLINE void ConvolveFour(const Convolution& layer, const Activations& input, int x, int y,
                             size_t channel, Activations& output) {
  const auto column = [&](int pixel) { return HWY_MIN(x + pixel, output.width - 1); };
  const auto window = [&](int pixel) {
    return input.At(column(pixel) * layer.stride - 1, y * layer.stride - 1);
  };
  const uint8_t* window0 = window(0);
  const uint8_t* window1 = window(1);
  const uint8_t* window2 = window(2);
  const uint8_t* window3 = window(3);
  const size_t run = size_t{kKernelSide} * layer.inputs;
  const size_t lane = channel % kOutputGroup;
  const int8_t* weight =
      layer.weights.data() + (channel - lane) * kKernelSide * run + lane * kInputGroup;

  auto sums0 = hn::LoadU(Sums(), layer.bias.data() + channel);
  auto sums1 = sums0;
  auto sums2 = sums0;
  auto sums3 = sums0;
  for (size_t row = 0; row < kKernelSide; ++row) {
    const size_t start = row * input.RowStride();
    for (size_t i = start; i < start + run; i += kInputGroup, weight += kGroupBytes) {
      const auto weights = hn::LoadU(Weights(), weight);
      sums0 = Accumulate(sums0, window0 + i, weights);
      sums1 = Accumulate(sums1, window1 + i, weights);
      sums2 = Accumulate(sums2, window2 + i, weights);
      sums3 = Accumulate(sums3, window3 + i, weights);
    }
  }
  const float* scale = layer.scale.data() + channel;
  uint8_t* row = output.At(0, y) + channel;
  const ptrdiff_t step = output.channels;
  const int column1 = column(1);
  const int column2 = column(2);
  const int column3 = column(3);
  Finish(sums0, scale, row + x * step);
  Finish(sums1, scale, row + column1 * step);
  Finish(sums2, scale, row + column2 * step);
  Finish(sums3, scale, row + column3 * step);
}

void Convolve(const Convolution& layer, const Activations& input, Activations& output) {
  const size_t channels = layer.outputs;
  for (int y = 0; y < output.height; ++y) {
    for (size_t channel = 0; channel < channels; channel += hn::Lanes(Sums())) {
      for (int x = 0; x < output.width; x += 4) ConvolveFour(layer, input, x, y, channel, output);
    }
  }
}

int64_t Target() { return HWY_TARGET; }

}  // namespace
}  // namespace eyelid::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace eyelid {

HWY_EXPORT(Convolve);
HWY_EXPORT(Target);

PackedConvolution::PackedConvolution(Convolution layer) : packed_(std::move(layer)) {
  const std::vector<int8_t> plain = packed_.weights;
  const size_t window = plain.size() / packed_.outputs;
  for (size_t i = 0; i < plain.size(); ++i) {
    const size_t output = i / window;
    const size_t input = i % window;
    const size_t lane = output % kOutputGroup;
    const size_t byte = input % kInputGroup;
    packed_.weights[(output - lane) * window + (input - byte) * kOutputGroup + lane * kInputGroup +
                    byte] = plain[i];
  }
}

void PackedConvolution::Run(const Activations& input, Activations& output) const {
  HWY_DYNAMIC_DISPATCH(Convolve)(packed_, input, output);
}

std::vector<int64_t> RunnableKernelTargets() { return hwy::SupportedAndGeneratedTargets(); }

std::string KernelTarget() { return hwy::TargetName(HWY_DYNAMIC_DISPATCH(Target)()); }

}  // namespace eyelid
#endif
