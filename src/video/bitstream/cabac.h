#pragma once

// H.264's arithmetic decoder. Nearly all of a skim's time is spent here.

#include <algorithm>
#include <bit>

#include "video/bitstream/bit_reader.h"
#include "video/bitstream/cabac_tables.h"

namespace eyelid::video {

// What has been learned of one kind of bin. It carries its own row of the tables, so that decoding
// a bin never waits for a look-up.
struct ContextModel {
  uint32_t lps_ranges = 0;
  // Places in kOdds, which are twice the state plus the more probable bin.
  uint16_t next_after_mps = 0;
  uint16_t next_after_lps = 0;
};

inline constexpr std::array<ContextModel, 128> kContextModels = [] {
  constexpr size_t kSurestState = 62;
  std::array<ContextModel, 128> all;
  for (size_t place = 0; place < all.size(); ++place) {
    const size_t state = place / 2;
    const size_t usual = place % 2;
    for (size_t quarter = 0; quarter < 4; ++quarter)
      all[place].lps_ranges |= uint32_t{kLpsRanges[4 * state + quarter]} << (8 * quarter);
    all[place].next_after_mps = 2 * std::min(state + 1, kSurestState) + usual;
    all[place].next_after_lps =
        2 * size_t{kStatesAfterLps[state]} + (state == 0 ? 1 - usual : usual);
  }
  return all;
}();

using Contexts = std::array<ContextModel, kContextCount>;

inline Contexts InitContexts(int table, int quantiser) {
  Contexts contexts;
  const int8_t* line = kContextLines[table].data();
  for (int context = kFirstContext; context < kContextCount; ++context, line += 2) {
    if (context == kEndOfFirstContexts) context = kFirstContext8x8;
    const int level = std::clamp((line[0] * quantiser >> 4) + line[1], 1, 126);
    contexts[context] = kContextModels[level < 64 ? 2 * (63 - level) : 2 * (level - 64) + 1];
  }
  return contexts;
}

// Past the end of its bytes it reads zeros.
class Cabac {
 public:
  explicit Cabac(Bytes bytes) : bytes_(bytes) {
    Refill();
    Expect(value_ < range_, "a slice begins wrongly");
  }

  [[gnu::always_inline]] bool DecodeDecision(ContextModel& odds) {
    const ContextModel known = odds;
    const bool usual = (known.next_after_mps & 1) != 0;
    const uint64_t quarter = range_ >> (kPoint + 6) & 3;
    const uint64_t rare_range = uint64_t{known.lps_ranges >> (8 * quarter) & 0xff} << kPoint;
    range_ -= rare_range;
    if (value_ < range_) [[likely]] {
      odds = kContextModels[known.next_after_mps];
      Renormalise(static_cast<int>(~range_ >> 63));
      return usual;
    }
    odds = kContextModels[known.next_after_lps];
    value_ -= range_;
    range_ = rare_range;
    Renormalise(std::countl_zero(range_));
    return !usual;
  }

  // One that is as likely as not.
  [[gnu::always_inline]] bool DecodeBypass() {
    if (spare_bits_ == 0) Refill();
    const uint64_t half = range_ / 2;
    const uint64_t bin = value_ >= half ? 1 : 0;
    value_ = 2 * (value_ - (half & -bin));
    --spare_bits_;
    return bin != 0;
  }

  // The bin that ends a slice, or comes before raw pixels. Nothing may be read after a true one.
  [[gnu::always_inline]] bool DecodeTerminate() {
    range_ -= uint64_t{2} << kPoint;
    if (value_ >= range_) return true;
    Renormalise(static_cast<int>(~range_ >> 63));
    return false;
  }

  // An Exp-Golomb code of even bins.
  [[gnu::always_inline]] int DecodeExpGolomb(int order) {
    constexpr int kLongestEscape = 20;
    int value = 0;
    for (; DecodeBypass(); ++order) {
      Expect(order < kLongestEscape, "a number is too long");
      value += 1 << order;
    }
    while (order-- > 0) value += DecodeBypass() ? 1 << order : 0;
    return value;
  }

  [[nodiscard]] size_t bytes_used() const { return next_ - spare_bits_ / 8; }

 private:
  // The standard's nine bits stand at the top of each word, and the value has more read ahead.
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
