#pragma once

#include <algorithm>
#include <optional>
#include <tuple>
#include <vector>

namespace eyelid::inline base {

// Matches rows to columns one to one, cheapest pair first. `cost(row, column)` returns nullopt for
// a pair that is not allowed. Returns the column matched to each row, if any.
template <typename Cost>
std::vector<std::optional<size_t>> MatchGreedily(size_t rows, size_t columns, Cost cost) {
  std::vector<std::tuple<float, size_t, size_t>> pairs;
  for (size_t row = 0; row < rows; ++row) {
    for (size_t column = 0; column < columns; ++column) {
      if (const std::optional<float> pair_cost = cost(row, column))
        pairs.emplace_back(*pair_cost, row, column);
    }
  }
  std::ranges::sort(pairs);
  std::vector<std::optional<size_t>> matches(rows);
  std::vector<bool> taken(columns);
  for (const auto& [pair_cost, row, column] : pairs) {
    if (matches[row] || taken[column]) continue;
    matches[row] = column;
    taken[column] = true;
  }
  return matches;
}

}  // namespace eyelid::inline base
