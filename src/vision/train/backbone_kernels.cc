#include "vision/train/backbone_kernels.h"

#include <cstring>
#include <tuple>

#include "vision/train/quantise.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vision/train/backbone_kernels.cc"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace eyelid::vision::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, kBatchSize>;
using Vector = hn::Vec<Floats>;
constexpr ptrdiff_t kLanes = hn::MaxLanes(Floats());
// The sums that are kept in registers, of which only AVX-512 has 32.
constexpr ptrdiff_t kSums = kLanes == kBatchSize ? 16 : 8;

HWY_INLINE Vector Get(const float* values) { return hn::LoadU(Floats(), values); }
HWY_INLINE void Put(Vector vector, float* values) { hn::StoreU(vector, Floats(), values); }

void LoadInputs(std::span<const Activations> inputs, BatchMap& map) {
  const hn::RebindToSigned<Floats> words;
  constexpr ptrdiff_t kWordBytes = sizeof(int32_t);
  constexpr ptrdiff_t kRowWords = ptrdiff_t{kThumbnailWidth} * kInputChannels / kWordBytes;
  std::array<int32_t, kRowWords * kBatchSize> row{};  // [four channels][picture]
  for (int y = 0; y < map.height; ++y) {
    for (ptrdiff_t picture = 0; picture < kBatchSize; ++picture) {
      const uint8_t* bytes = inputs[picture].At(0, y);
      for (ptrdiff_t word = 0; word < kRowWords; ++word)
        std::memcpy(&row[word * kBatchSize + picture], bytes + word * kWordBytes, kWordBytes);
    }
    float* target = map.At(0, y);
    for (ptrdiff_t i = 0; i < std::ssize(row); i += kLanes) {
      auto packed = hn::LoadU(words, &row[i]);
      for (ptrdiff_t byte = 0; byte < kWordBytes; ++byte, packed = hn::ShiftRight<8>(packed)) {
        const auto level =
            hn::Sub(hn::And(packed, hn::Set(words, UINT8_MAX)), hn::Set(words, kInputZero));
        Put(hn::Mul(hn::ConvertTo(Floats(), level), hn::Set(Floats(), kInputStep)),
            target + (i / kBatchSize * kWordBytes + byte) * kBatchSize + i % kBatchSize);
      }
    }
  }
}

constexpr ptrdiff_t kChannelsAtOnce = kSums / 2;

// Some channels of two pixels, which share each weight.
HWY_INLINE void ConvolveTwoPixels(const Stencil& stencil, const float* weight,
                                  const BatchMap& source, const float* from, const BatchMap& target,
                                  float* to) {
  const ptrdiff_t next = stencil.from.step * source.PixelStride();
  std::array<Vector, kSums> sums;
  sums.fill(hn::Zero(Floats()));
  for (const ptrdiff_t offset : stencil.offsets) {
    const float* end = from + offset + source.PixelStride();
    for (const float* input = from + offset; input < end;
         input += kBatchSize, weight += target.channels) {
      const Vector first = Get(input);
      const Vector second = Get(input + next);
      HWY_UNROLL(8)
      for (ptrdiff_t i = 0; i < kChannelsAtOnce; ++i) {
        const Vector factor = hn::Set(Floats(), weight[i]);
        sums[2 * i] = hn::MulAdd(first, factor, sums[2 * i]);
        sums[2 * i + 1] = hn::MulAdd(second, factor, sums[2 * i + 1]);
      }
    }
  }
  float* second = to + stencil.to.step * target.PixelStride();
  HWY_UNROLL(8)
  for (ptrdiff_t i = 0; i < kChannelsAtOnce; ++i) {
    Put(sums[2 * i], to + i * kBatchSize);
    Put(sums[2 * i + 1], second + i * kBatchSize);
  }
}

void ConvolveMap(const Stencil& stencil, const BatchMap& source, BatchMap& target) {
  const auto& [from, to] = std::tie(stencil.from, stencil.to);
  for (int y = 0; y < target.height / to.step; ++y) {
    for (int x = 0; x < target.width / to.step; x += 2) {
      const float* input = source.At(from.x + x * from.step, from.y + y * from.step);
      float* output = target.At(to.x + x * to.step, to.y + y * to.step);
      for (ptrdiff_t channel = 0; channel < target.channels; channel += kChannelsAtOnce) {
        for (ptrdiff_t lane = 0; lane < kBatchSize; lane += kLanes)
          ConvolveTwoPixels(stencil, &stencil.weights[channel], source, input + lane, target,
                            output + channel * kBatchSize + lane);
      }
    }
  }
}

constexpr ptrdiff_t kGradientOutputs = 4;
constexpr ptrdiff_t kGradientInputs = kSums / kGradientOutputs;
// As many rows as stay in the cache while every weight goes over them.
constexpr int kBandRows = 2;

// Adds a band's share to the sums for a few inputs of a few filters.
HWY_INLINE void FilterGradientInBand(const BatchMap& input, const float* window,
                                     const BatchMap& gradient, const float* errors, int stride,
                                     float* totals) {
  std::array<Vector, kSums> sums;
  HWY_UNROLL(16)
  for (ptrdiff_t i = 0; i < kSums; ++i) sums[i] = Get(totals + i * kLanes);
  const ptrdiff_t step = stride * input.PixelStride();
  for (ptrdiff_t row = 0; row < kBandRows; ++row) {
    for (ptrdiff_t lane = 0; lane < kBatchSize; lane += kLanes) {
      const float* seen = window + row * stride * input.RowStride() + lane;
      const float* error = errors + row * gradient.RowStride() + lane;
      for (int x = 0; x < gradient.width; ++x, seen += step, error += gradient.PixelStride()) {
        HWY_UNROLL(16)
        for (ptrdiff_t i = 0; i < kSums; ++i)
          sums[i] = hn::MulAdd(Get(error + i / kGradientInputs * kBatchSize),
                               Get(seen + i % kGradientInputs * kBatchSize), sums[i]);
      }
    }
  }
  HWY_UNROLL(16)
  for (ptrdiff_t i = 0; i < kSums; ++i) Put(sums[i], totals + i * kLanes);
}

void FilterGradient(const BatchMap& input, const BatchMap& gradient, int stride, float* filters) {
  const ptrdiff_t run = ptrdiff_t{kKernelSide} * input.channels;
  const ptrdiff_t window = kKernelSide * run;
  hwy::AlignedVector<float> totals(window * gradient.channels * kLanes);
  const auto each_block = [&](const auto& visit) HWY_ATTR {
    size_t block = 0;
    for (ptrdiff_t tap = 0; tap < window; tap += kGradientInputs) {
      for (ptrdiff_t output = 0; output < gradient.channels;
           output += kGradientOutputs, block += kSums * kLanes)
        visit(tap, output, &totals[block]);
    }
  };
  for (int y = 0; y < gradient.height; y += kBandRows) {
    each_block([&](ptrdiff_t tap, ptrdiff_t output, float* block) HWY_ATTR {
      FilterGradientInBand(
          input,
          input.At(-1, y * stride - 1) + tap / run * input.RowStride() + tap % run * kBatchSize,
          gradient, gradient.At(0, y) + output * kBatchSize, stride, block);
    });
  }
  each_block([&](ptrdiff_t tap, ptrdiff_t output, const float* block) HWY_ATTR {
    for (ptrdiff_t i = 0; i < kSums; ++i)
      filters[(output + i / kGradientInputs) * window + tap + i % kGradientInputs] =
          hn::ReduceSum(Floats(), Get(block + i * kLanes));
  });
}

// Gives the place of each vector in maps of this shape, and within its pixel.
template <typename Visit>
HWY_INLINE void ForEachVector(const BatchMap& map, Visit visit) {
  const ptrdiff_t length = map.PixelStride();
  for (int y = 0; y < map.height; ++y) {
    const ptrdiff_t end = map.Offset(map.width, y);
    for (ptrdiff_t pixel = map.Offset(0, y); pixel < end; pixel += length) {
      for (ptrdiff_t i = 0; i < length; i += kLanes) visit(pixel + i, i);
    }
  }
}

void SumMoments(const BatchMap& sums, PixelValues& plain, PixelValues& squares) {
  ForEachVector(sums, [&](ptrdiff_t at, ptrdiff_t i) HWY_ATTR {
    const Vector value = Get(&sums.values[at]);
    Put(hn::Add(value, Get(&plain[i])), &plain[i]);
    Put(hn::MulAdd(value, value, Get(&squares[i])), &squares[i]);
  });
}

void Activate(const BatchMap& sums, const PixelValues& scale, const PixelValues& shift,
              BatchMap& outputs) {
  ForEachVector(sums, [&](ptrdiff_t at, ptrdiff_t i) HWY_ATTR {
    Put(hn::ZeroIfNegative(hn::MulAdd(Get(&sums.values[at]), Get(&scale[i]), Get(&shift[i]))),
        &outputs.values[at]);
  });
}

void ReluGradient(const BatchMap& sums, const PixelValues& scale, const PixelValues& shift,
                  BatchMap& gradient, PixelValues& plain, PixelValues& products) {
  ForEachVector(sums, [&](ptrdiff_t at, ptrdiff_t i) HWY_ATTR {
    const Vector sum = Get(&sums.values[at]);
    const auto active = hn::Gt(hn::MulAdd(sum, Get(&scale[i]), Get(&shift[i])), hn::Zero(Floats()));
    const Vector error = hn::IfThenElseZero(active, Get(&gradient.values[at]));
    Put(error, &gradient.values[at]);
    Put(hn::Add(error, Get(&plain[i])), &plain[i]);
    Put(hn::MulAdd(error, sum, Get(&products[i])), &products[i]);
  });
}

void NormGradient(const BatchMap& sums, const PixelValues& own, const PixelValues& by_sums,
                  const PixelValues& shift, BatchMap& gradient) {
  ForEachVector(sums, [&](ptrdiff_t at, ptrdiff_t i) HWY_ATTR {
    const Vector rest = hn::MulAdd(Get(&sums.values[at]), Get(&by_sums[i]), Get(&shift[i]));
    Put(hn::MulAdd(Get(&gradient.values[at]), Get(&own[i]), rest), &gradient.values[at]);
  });
}

BackboneKernels Kernels() {
  return {LoadInputs, ConvolveMap,  FilterGradient, SumMoments,
          Activate,   ReluGradient, NormGradient};
}

}  // namespace
}  // namespace eyelid::vision::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace eyelid::vision {

HWY_EXPORT(Kernels);

BackboneKernels BestBackboneKernels() { return HWY_DYNAMIC_DISPATCH(Kernels)(); }

}  // namespace eyelid::vision
#endif
