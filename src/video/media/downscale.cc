#include "video/media/downscale.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "video/media/downscale.cc"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace eyelid::video::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// The weights of a pixel's rows add up to this, so that the sum of two columns fits an int16.
constexpr int kWeightBits = 6;
constexpr int64_t kWholeWeight = 1 << kWeightBits;
// The kernel is limited by memory latency, and the processor does not prefetch beyond a page, so
// rows are prefetched this far ahead.
constexpr int64_t kRowsAhead = 3;

using Sums = hn::ScalableTag<int16_t>;

HWY_INLINE void AddRow(const uint8_t* HWY_RESTRICT row, const uint8_t* prefetch_row, size_t pairs,
                       int weight, int16_t* HWY_RESTRICT sums) {
  const hn::Repartition<uint8_t, Sums> bytes;
  const auto weights = hn::Set(hn::Repartition<int8_t, Sums>(), static_cast<int8_t>(weight));
  size_t x = 0;
  for (; x + hn::Lanes(Sums()) <= pairs; x += hn::Lanes(Sums())) {
    hwy::Prefetch(prefetch_row + 2 * x);
    const auto weighted =
        hn::SatWidenMulPairwiseAdd(Sums(), hn::LoadU(bytes, row + 2 * x), weights);
    hn::Store(hn::Add(hn::Load(Sums(), sums + x), weighted), Sums(), sums + x);
  }
  if (x == pairs) return;
  const auto rest = hn::LoadN(bytes, row + 2 * x, 2 * (pairs - x));
  hn::Store(hn::Add(hn::Load(Sums(), sums + x), hn::SatWidenMulPairwiseAdd(Sums(), rest, weights)),
            Sums(), sums + x);
}

void DownscaleKernel(const PlaneView& large, const PlaneView& small) {
  const hn::Rebind<uint8_t, Sums> bytes;
  const size_t width = small.width;
  const int64_t rows = large.height;
  HWY_ALIGN std::array<int16_t, kMaxDownscaledWidthPx> sums;
  for (int64_t y = 0; y < small.height; ++y) {
    const auto weight_above = [&](int64_t row) {
      const int64_t covered = std::clamp<int64_t>(row * small.height - y * rows, 0, rows);
      return static_cast<int>((covered * kWholeWeight + rows / 2) / rows);
    };
    // The sums start at half the divisor, so that the final shift rounds to the nearest level.
    std::fill_n(sums.begin(), hwy::RoundUpTo(width, hn::Lanes(Sums())), kWholeWeight);
    for (int64_t row = y * rows / small.height; row * small.height < (y + 1) * rows; ++row)
      AddRow(large.pixels + row * large.stride,
             large.pixels + std::min(row + kRowsAhead, rows - 1) * large.stride, width,
             weight_above(row + 1) - weight_above(row), sums.data());
    uint8_t* means = small.pixels + y * small.stride;
    for (size_t x = 0; x < width; x += hn::Lanes(Sums()))
      hn::StoreN(hn::DemoteTo(bytes, hn::ShiftRight<kWeightBits + 1>(hn::Load(Sums(), &sums[x]))),
                 bytes, means + x, width - x);
  }
}

}  // namespace
}  // namespace eyelid::video::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace eyelid::video {

HWY_EXPORT(DownscaleKernel);

void DownscalePlane(const PlaneView& large, const PlaneView& small) {
  HWY_DYNAMIC_DISPATCH(DownscaleKernel)(large, small);
}

}  // namespace eyelid::video
#endif
