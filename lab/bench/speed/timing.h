#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "base/time.h"

namespace eyelid::lab {

// Returns the median seconds for one call of each rival. The rivals take turns, so that other load
// on the machine slows them alike.
inline std::vector<double> TimeSideBySide(int turns, int calls_per_turn,
                                          const std::vector<std::function<void()>>& rivals) {
  std::vector<std::vector<double>> times(rivals.size(), std::vector<double>(turns));
  for (int turn = 0; turn < turns; ++turn) {
    for (size_t rival = 0; rival < rivals.size(); ++rival) {
      const Stopwatch stopwatch(times[rival][turn]);
      for (int call = 0; call < calls_per_turn; ++call) rivals[rival]();
    }
  }
  std::vector<double> medians;
  medians.reserve(times.size());
  for (std::vector<double>& own : times) {
    std::ranges::sort(own);
    medians.push_back(own[turns / 2] / calls_per_turn);
  }
  return medians;
}

}  // namespace eyelid::lab
