#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace eyelid::inline base {

// SplitMix64 (Steele, Lea and Flood 2014). The standard distributions differ between libraries,
// and a seed must mean the same everywhere.
class Random {
 public:
  // Components that share a seed use different streams, so that their draws are unrelated.
  explicit Random(uint64_t seed, uint64_t stream = 0) : state_(seed) {
    state_ = Next() + stream;
    state_ = Next();
  }

  uint64_t Next() {
    uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }
  // Returns a number in [0, 1).
  double Unit() { return static_cast<double>(Next() >> 11) * 0x1p-53; }
  float Uniform(float low, float high) { return low + (high - low) * static_cast<float>(Unit()); }
  // Returns an integer from `low` to `high` inclusive.
  int Integer(int low, int high) { return low + static_cast<int>(Next() % (high - low + 1)); }
  bool Chance(double probability) { return Unit() < probability; }

  template <typename Container>
  const auto& Pick(const Container& items) {
    return items[Next() % items.size()];
  }
  template <typename Container>
  void Shuffle(Container& items) {
    for (size_t left = items.size(); left > 1; --left)
      std::swap(items[left - 1], items[Next() % left]);
  }

 private:
  uint64_t state_;
};

}  // namespace eyelid::inline base
