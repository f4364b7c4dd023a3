#pragma once

#include <algorithm>
#include <optional>
#include <tuple>
#include <vector>

namespace eyelid::inline base {

// Pairs things one to one, the cheapest pairs first. `cost` takes the index of a seeker and of a
// partner, and gives nothing for a pair that cannot be. Returns each seeker's partner.
template <typename Cost>
std::vector<std::optional<size_t>> MatchGreedily(size_t seekers, size_t partners, Cost cost) {
  std::vector<std::tuple<float, size_t, size_t>> pairs;
  for (size_t seeker = 0; seeker < seekers; ++seeker) {
    for (size_t partner = 0; partner < partners; ++partner) {
      if (const std::optional<float> price = cost(seeker, partner))
        pairs.emplace_back(*price, seeker, partner);
    }
  }
  std::ranges::sort(pairs);
  std::vector<std::optional<size_t>> chosen(seekers);
  std::vector<bool> taken(partners);
  for (const auto& [price, seeker, partner] : pairs) {
    if (chosen[seeker] || taken[partner]) continue;
    chosen[seeker] = partner;
    taken[partner] = true;
  }
  return chosen;
}

}  // namespace eyelid::inline base
