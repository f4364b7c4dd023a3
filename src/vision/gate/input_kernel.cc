#include "vision/gate/input_kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vision/gate/input_kernel.cc"
#include <hwy/foreach_target.h>
// This include must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace eyelid::vision::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Values = hn::CappedTag<int32_t, 16>;  // A row is a whole number of these vectors.
using Bytes = hn::Rebind<uint8_t, Values>;

HWY_INLINE hn::Vec<Values> Encode(hn::Vec<Values> difference) {
  const auto limit = hn::Set(Values(), kMaxDifference);
  return hn::Add(hn::Clamp(difference, hn::Neg(limit), limit), hn::Set(Values(), kInputZero));
}

HWY_INLINE std::array<hn::Vec<Values>, Image::kChannels> LoadColours(const uint8_t* pixels) {
  std::array<hn::Vec<Bytes>, Image::kChannels> bytes;
  hn::LoadInterleaved3(Bytes(), pixels, bytes[0], bytes[1], bytes[2]);
  return {hn::PromoteTo(Values(), bytes[0]), hn::PromoteTo(Values(), bytes[1]),
          hn::PromoteTo(Values(), bytes[2])};
}

// Packs four channels of each pixel into the four bytes of its lane.
HWY_INLINE hn::Vec<Values> PackChannels(const hn::Vec<Values>* channels) {
  return hn::Or(hn::Or(channels[0], hn::ShiftLeft<8>(channels[1])),
                hn::Or(hn::ShiftLeft<16>(channels[2]), hn::ShiftLeft<24>(channels[3])));
}

void EncodeRows(const View& view, const Gains& gains, Activations& input) {
  const Values values;
  const hn::Rebind<float, Values> floats;
  for (int y = 0; y < kThumbnailHeight; ++y) {
    const uint8_t* frame_row = view.thumbnail.At(0, y);
    const uint8_t* background_row = view.background.At(0, y);
    const uint8_t* noise_row = &view.temporal_noise[size_t{kThumbnailWidth} * y];
    auto* words = reinterpret_cast<int32_t*>(input.At(0, y));
    for (size_t x = 0; x < kThumbnailWidth; x += hn::Lanes(values)) {
      const auto now = LoadColours(frame_row + x * Image::kChannels);
      const auto before = LoadColours(background_row + x * Image::kChannels);
      std::array<hn::Vec<Values>, kInputChannels> channels;
      auto largest = hn::Zero(values);
      for (size_t colour = 0; colour < Image::kChannels; ++colour) {
        const auto matched = hn::ShiftRight<kGainBits>(hn::MulAdd(
            before[colour], hn::Set(values, gains[colour]), hn::Set(values, kGainOne / 2)));
        const auto difference = hn::Sub(now[colour], hn::Min(matched, hn::Set(values, UINT8_MAX)));
        largest = hn::Max(largest, hn::Abs(difference));
        channels[colour] = hn::ShiftRight<1>(now[colour]);
        channels[Image::kChannels + colour] = Encode(difference);
      }
      const auto temporal_noise = hn::PromoteTo(values, hn::LoadU(Bytes(), noise_row + x));
      // Numbers this small divide as exactly in floats as in integers.
      const auto weight = hn::ConvertTo(
          values, hn::Div(hn::Set(floats, kCalmWeight * kCalmNoiseLevels),
                          hn::ConvertTo(
                              floats, hn::Add(temporal_noise, hn::Set(values, kCalmNoiseLevels)))));
      channels[kNormalisedDifferenceChannel] =
          Encode(hn::ShiftRight<kGainBits>(hn::Mul(largest, weight)));
      channels[kTemporalNoiseChannel] =
          Encode(hn::Mul(temporal_noise, hn::Set(values, kTemporalNoiseGain)));
      hn::StoreInterleaved2(PackChannels(channels.data()), PackChannels(&channels[sizeof(int32_t)]),
                            values, words + 2 * x);
    }
  }
}

}  // namespace
}  // namespace eyelid::vision::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace eyelid::vision {

HWY_EXPORT(EncodeRows);

void EncodeWithGains(const View& view, const Gains& gains, Activations& input) {
  HWY_DYNAMIC_DISPATCH(EncodeRows)(view, gains, input);
}

}  // namespace eyelid::vision
#endif
