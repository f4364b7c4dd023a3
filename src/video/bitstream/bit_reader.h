#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>

namespace eyelid::video {

using Bytes = std::span<const uint8_t>;

// The stream is damaged, or uses a part of the standard that is not read here.
struct BitstreamError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void Expect(bool condition, const char* message) {
  if (!condition) [[unlikely]]
    throw BitstreamError(message);
}

// Reads the fields of a header. Reading past the end throws BitstreamError.
class BitReader {
 public:
  explicit BitReader(Bytes bytes) : bytes_(bytes) {}

  bool Flag() {
    Expect(position_ < 8 * bytes_.size(), "a header is cut short");
    const size_t bit = position_++;
    return (bytes_[bit / 8] >> (7 - bit % 8) & 1) != 0;
  }

  int64_t Bits(int count) {
    int64_t value = 0;
    while (count-- > 0) value = 2 * value + (Flag() ? 1 : 0);
    return value;
  }

  // Unsigned() and Signed() read Exp-Golomb codes, which the standard calls ue(v) and se(v).
  int Unsigned(int max_value = INT32_MAX) {
    int zeros = 0;
    while (!Flag()) Expect(++zeros < 32, "a number is too long");
    const int64_t value = (int64_t{1} << zeros) - 1 + Bits(zeros);
    Expect(value <= max_value, "a number is out of range");
    return static_cast<int>(value);
  }

  int Signed(int max_value = INT32_MAX / 2) {
    const int code = Unsigned(2 * max_value);
    return code % 2 == 1 ? code / 2 + 1 : -(code / 2);
  }

  // Returns whether any data is left before the stop bit that ends every header.
  [[nodiscard]] bool HasMore() const {
    BitReader rest = *this;
    rest.Flag();
    while (rest.position_ < 8 * bytes_.size()) {
      if (rest.Flag()) return true;
    }
    return false;
  }

  // Returns the remaining data, from the next byte boundary.
  [[nodiscard]] Bytes Rest() const { return bytes_.subspan((position_ + 7) / 8); }

 private:
  Bytes bytes_;
  size_t position_ = 0;
};

}  // namespace eyelid::video
