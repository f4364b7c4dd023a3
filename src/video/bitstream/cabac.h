#pragma once

// H.264's arithmetic decoder. Nearly all of a skim's time is spent here.

#include <algorithm>
#include <bit>

#include "video/bitstream/bit_reader.h"
#include "video/bitstream/cabac_tables.h"

namespace eyelid::video {

// The probability state of one context. It carries its own row of the tables, so that decoding a
// bin never waits for a look-up. MPS and LPS are the most and least probable symbols.
struct ContextModel {
  uint32_t lps_ranges = 0;
  // These are indices into kContextModels. An index is twice the state plus the value of the MPS.
  uint16_t next_after_mps = 0;
  uint16_t next_after_lps = 0;
};

inline constexpr std::array<ContextModel, 128> kContextModels = [] {
  constexpr size_t kMaxState = 62;
  std::array<ContextModel, 128> all;
  for (size_t index = 0; index < all.size(); ++index) {
    const size_t state = index / 2;
    const size_t mps = index % 2;
    for (size_t quarter = 0; quarter < 4; ++quarter)
      all[index].lps_ranges |= uint32_t{kLpsRanges[4 * state + quarter]} << (8 * quarter);
    all[index].next_after_mps = 2 * std::min(state + 1, kMaxState) + mps;
    all[index].next_after_lps = 2 * size_t{kStatesAfterLps[state]} + (state == 0 ? 1 - mps : mps);
  }
  return all;
}();

using Contexts = std::array<ContextModel, kContextCount>;

inline Contexts InitContexts(int cabac_init_idc, int quantiser) {
  Contexts contexts;
  const int8_t* init_values = kContextInitValues[cabac_init_idc].data();
  for (int context = kFirstContext; context < kContextCount; ++context, init_values += 2) {
    if (context == kEndOfFirstContexts) context = kFirstContext8x8;
    const int pre_state = std::clamp((init_values[0] * quantiser >> 4) + init_values[1], 1, 126);
    contexts[context] =
        kContextModels[pre_state < 64 ? 2 * (63 - pre_state) : 2 * (pre_state - 64) + 1];
  }
  return contexts;
}

// Decodes the bins of one slice. Past the end of the data, it reads zeros.
class Cabac {
 public:
  explicit Cabac(Bytes bytes) : bytes_(bytes) {
    Refill();
    Expect(value_ < range_, "a slice begins wrongly");
  }

  [[gnu::always_inline]] bool DecodeDecision(ContextModel& context) {
    const ContextModel model = context;
    const bool mps = (model.next_after_mps & 1) != 0;
    const uint64_t quarter = range_ >> (kPoint + 6) & 3;
    const uint64_t lps_range = uint64_t{model.lps_ranges >> (8 * quarter) & 0xff} << kPoint;
    range_ -= lps_range;
    if (value_ < range_) [[likely]] {
      context = kContextModels[model.next_after_mps];
      Renormalise(static_cast<int>(~range_ >> 63));
      return mps;
    }
    context = kContextModels[model.next_after_lps];
    value_ -= range_;
    range_ = lps_range;
    Renormalise(std::countl_zero(range_));
    return !mps;
  }

  // Decodes a bin whose two values are equally likely.
  [[gnu::always_inline]] bool DecodeBypass() {
    if (spare_bits_ == 0) Refill();
    const uint64_t half = range_ / 2;
    const uint64_t bin = value_ >= half ? 1 : 0;
    value_ = 2 * (value_ - (half & -bin));
    --spare_bits_;
    return bin != 0;
  }

  // Decodes the bin that ends a slice or precedes raw (I_PCM) pixels. Nothing may be read after it
  // returns true.
  [[gnu::always_inline]] bool DecodeTerminate() {
    range_ -= uint64_t{2} << kPoint;
    if (value_ >= range_) return true;
    Renormalise(static_cast<int>(~range_ >> 63));
    return false;
  }

  // Decodes an Exp-Golomb code of bypass bins.
  [[gnu::always_inline]] int DecodeExpGolomb(int order) {
    constexpr int kMaxOrder = 20;
    int value = 0;
    for (; DecodeBypass(); ++order) {
      Expect(order < kMaxOrder, "a number is too long");
      value += 1 << order;
    }
    while (order-- > 0) value += DecodeBypass() ? 1 << order : 0;
    return value;
  }

  [[nodiscard]] size_t bytes_used() const { return next_ - spare_bits_ / 8; }

 private:
  // The standard's nine-bit range and offset occupy the top of `range_` and `value_`, from this bit
  // up. The lower bits of `value_` are read ahead.
  static constexpr int kPoint = 55;

  [[gnu::always_inline]] void Renormalise(int bits) {
    range_ <<= bits;
    value_ <<= bits;
    spare_bits_ -= bits;
    if (spare_bits_ < 0) [[unlikely]]
      Refill();
  }

  [[gnu::always_inline]] void Refill() {
    constexpr int64_t kBytesAtOnce = 6;
    uint64_t fresh = 0;
    for (int i = 0; i < kBytesAtOnce; ++i, ++next_)
      fresh = fresh << 8 | (next_ < bytes_.size() ? bytes_[next_] : 0);
    spare_bits_ += 8 * kBytesAtOnce;
    value_ |= fresh << (kPoint - spare_bits_);
  }

  Bytes bytes_;
  size_t next_ = 0;
  uint64_t range_ = uint64_t{510} << kPoint;
  uint64_t value_ = 0;
  int64_t spare_bits_ = kPoint - 64;
};

}  // namespace eyelid::video
