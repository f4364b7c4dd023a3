#pragma once

#include <cstdio>
#include <exception>
#include <span>
#include <string>
#include <vector>

namespace eyelid {

using Arguments = std::span<const std::string>;

// Runs a benchmark that returns whether it met its targets. The exit status is 1 if it did not.
inline int BenchMain(int argc, char** argv, bool (*measure)(Arguments)) noexcept try {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // Rows are slow to come, so show each as it does.
  return measure(std::vector<std::string>(argv + 1, argv + argc)) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}

}  // namespace eyelid
