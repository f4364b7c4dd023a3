#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <span>
#include <string>
#include <vector>

namespace eyelid::lab {

using Arguments = std::span<const std::string>;

inline constexpr std::array<uint64_t, 3> kSeeds = {0, 1, 2};
// A miss is rare, so the benchmarks in which no visit may be missed use more seeds.
inline constexpr std::array<uint64_t, 5> kFiveSeeds = {0, 1, 2, 3, 4};

// Returns whether `name` is among those chosen. An empty list chooses every name.
inline bool IsChosen(const std::string& name, Arguments chosen) {
  return chosen.empty() || std::ranges::find(chosen, name) != chosen.end();
}

// Runs a benchmark that returns whether it met its targets. The exit status is 1 if it did not.
inline int BenchMain(int argc, char** argv, bool (*measure)(Arguments)) noexcept try {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // Rows are slow to compute, so show each at once.
  return measure(std::vector<std::string>(argv + 1, argv + argc)) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}

}  // namespace eyelid::lab
