#include "vision/gate/convolution.h"

#include <array>
#include <cstring>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vision/gate/convolution.cc"
#include <hwy/foreach_target.h>
// This include must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace eyelid::vision::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Each output channel has two lanes, and each of those takes four of a group's inputs.
constexpr size_t kGroupLanes = size_t{2} * kOutputGroup;
constexpr size_t kGroupBytes = size_t{kOutputGroup} * kInputGroup;
using Sums = hn::CappedTag<int32_t, kGroupLanes>;
using Weights = hn::Repartition<int8_t, Sums>;
using Bytes = hn::Repartition<uint8_t, Sums>;

constexpr size_t kLanes = hn::MaxLanes(Sums());
constexpr size_t kVectorsPerPixel = kGroupLanes / kLanes;
// This many separate sums hide a multiply's latency, and still fit in 16 registers.
constexpr size_t kVectors = 8;
constexpr size_t kPixels = kVectors / kVectorsPerPixel;

HWY_INLINE hn::Vec<Sums> Accumulate(hn::Vec<Sums> sums, hn::Vec<Bytes> inputs,
                                    hn::Vec<Weights> weights) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL
  return hn::SumOfMulQuadAccumulate(Sums(), inputs, weights, sums);
#else
  const hn::Repartition<int16_t, Sums> pairs;
  const auto products = hn::SatWidenMulPairwiseAdd(pairs, inputs, weights);
  return hn::Add(sums, hn::WidenMulPairwiseAdd(Sums(), products, hn::Set(pairs, 1)));
#endif
}

HWY_INLINE void Finish(hn::Vec<Sums> first, hn::Vec<Sums> second, const int32_t* bias,
                       const float* scale, uint8_t* output) {
  const Sums whole;
  const hn::Rebind<float, Sums> floats;
  const hn::Rebind<uint8_t, Sums> bytes;
  const auto sums =
      hn::Add(hn::Add(hn::ConcatEven(whole, second, first), hn::ConcatOdd(whole, second, first)),
              hn::LoadU(whole, bias));
  const auto scaled = hn::Mul(hn::ConvertTo(floats, sums), hn::LoadU(floats, scale));
  const auto clamped = hn::Clamp(scaled, hn::Zero(floats), hn::Set(floats, kMaxActivation));
  hn::StoreU(hn::DemoteTo(bytes, hn::NearestInt(clamped)), bytes, output);
}

// Computes one group of output channels for several pixels, which share each load of weights.
HWY_INLINE void ConvolveGroup(const Convolution& layer, size_t channel, size_t row_stride,
                              const std::array<const uint8_t*, kPixels>& windows,
                              const std::array<uint8_t*, kPixels>& outputs) {
  const hn::Repartition<uint64_t, Sums> groups;
  const size_t run = size_t{kKernelSide} * layer.inputs;
  const int8_t* weight = layer.weights.data() + channel * kKernelSide * run;
  std::array<hn::Vec<Sums>, kVectors> sums;
  sums.fill(hn::Zero(Sums()));
  for (size_t start = 0; start < kKernelSide * row_stride; start += row_stride) {
    for (size_t i = start; i < start + run; i += kInputGroup, weight += kGroupBytes) {
      HWY_UNROLL(8)
      for (size_t vector = 0; vector < kVectors; ++vector) {
        uint64_t group = 0;
        std::memcpy(&group, windows[vector / kVectorsPerPixel] + i, sizeof(group));
        sums[vector] = Accumulate(
            sums[vector], hn::BitCast(Bytes(), hn::Set(groups, group)),
            hn::LoadU(Weights(), weight + vector % kVectorsPerPixel * hn::MaxLanes(Weights())));
      }
    }
  }
  std::array<uint8_t, kPixels * kOutputGroup> finished;
  HWY_UNROLL(4)
  for (size_t pair = 0; pair < kVectors / 2; ++pair) {
    const size_t place = 2 * channel + pair * kLanes % kOutputGroup;
    Finish(sums[2 * pair], sums[2 * pair + 1], &layer.bias[place], &layer.scale[place],
           &finished[pair * kLanes]);
  }
  for (size_t pixel = 0; pixel < kPixels; ++pixel)
    std::memcpy(outputs[pixel] + channel, &finished[pixel * kOutputGroup], kOutputGroup);
}

void Convolve(const Convolution& layer, const Activations& input, Activations& output) {
  const size_t channels = layer.outputs;
  const size_t input_step = size_t{1} * layer.stride * layer.inputs;
  const int width = output.width;
  const int height = output.height;
  const uint8_t* window = input.At(-1, -1);
  uint8_t* place = output.At(0, 0);
  std::array<const uint8_t*, kPixels> windows{};
  std::array<uint8_t*, kPixels> outputs{};
  for (int x = 0, y = 0; y < height;) {
    // A batch of pixels continues from one row to the next. Any slots past the end of the output
    // repeat the last pixel.
    for (size_t pixel = 0; pixel < kPixels; ++pixel) {
      windows[pixel] = window;
      outputs[pixel] = place;
      if (++x < width) {
        window += input_step;
        place += channels;
      } else if (++y < height) {
        x = 0;
        window = input.At(-1, y * layer.stride - 1);
        place = output.At(0, y);
      }
    }
    for (size_t channel = 0; channel < channels; channel += kOutputGroup)
      ConvolveGroup(layer, channel, input.RowStride(), windows, outputs);
  }
}

int64_t Target() { return HWY_TARGET; }

}  // namespace
}  // namespace eyelid::vision::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace eyelid::vision {

HWY_EXPORT(Convolve);
HWY_EXPORT(Target);

namespace {

// Repeats each output group's numbers, because the widest vectors finish two pixels at once.
template <typename Number>
std::vector<Number> EachGroupTwice(const std::vector<Number>& numbers) {
  std::vector<Number> twice(2 * numbers.size());
  for (size_t i = 0; i < twice.size(); ++i)
    twice[i] = numbers[i / kOutputGroup / 2 * kOutputGroup + i % kOutputGroup];
  return twice;
}

}  // namespace

PackedConvolution::PackedConvolution(Convolution layer) : packed_(std::move(layer)) {
  packed_.bias = EachGroupTwice(packed_.bias);
  packed_.scale = EachGroupTwice(packed_.scale);
  const std::vector<int8_t> unpacked = packed_.weights;
  const size_t window = unpacked.size() / packed_.outputs;
  for (size_t i = 0; i < unpacked.size(); ++i) {
    const size_t output = i / window;
    const size_t input = i % window;
    const size_t lane = output % kOutputGroup;
    const size_t byte = input % kInputGroup;
    packed_.weights[(output - lane) * window + (input - byte) * kOutputGroup + lane * kInputGroup +
                    byte] = unpacked[i];
  }
}

void PackedConvolution::Run(const Activations& input, Activations& output) const {
  HWY_DYNAMIC_DISPATCH(Convolve)(packed_, input, output);
}

std::vector<int64_t> RunnableKernelTargets() { return hwy::SupportedAndGeneratedTargets(); }

std::string KernelTarget() { return hwy::TargetName(HWY_DYNAMIC_DISPATCH(Target)()); }

}  // namespace eyelid::vision
#endif
