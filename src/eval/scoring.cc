#include "eval/scoring.h"

#include <algorithm>

namespace eyelid {

std::vector<std::vector<Time>> FindVisits(std::span<const Observation> reference,
                                          bool moving_only) {
  constexpr size_t kLeastFrames = 3;
  std::vector<std::vector<Time>> visits;
  for (const Observation& observation : reference) {
    if (std::ranges::none_of(observation.sightings, [&](const Sighting& sighting) {
          return sighting.verdict == Verdict::kFound && (!moving_only || sighting.Active());
        })) {
      continue;
    }
    if (visits.empty() || observation.time - visits.back().back() > kVisitGap)
      visits.emplace_back();
    visits.back().push_back(observation.time);
  }
  std::erase_if(visits, [](const std::vector<Time>& visit) { return visit.size() < kLeastFrames; });
  return visits;
}

VisitScore ScoreVisits(const std::vector<std::vector<Time>>& visits,
                       std::span<const Observation> log) {
  VisitScore score{.visits = static_cast<int>(visits.size())};
  for (const std::vector<Time>& visit : visits) {
    const auto shown = std::ranges::find_if(visit, [&](Time time) {
      return std::ranges::binary_search(log, time, {}, &Observation::time);
    });
    if (shown == visit.end()) continue;
    ++score.caught;
    score.worst_delay = std::max(score.worst_delay, *shown - visit.front());
  }
  return score;
}

double AreaUnderCurve(std::span<const float> positives, std::span<const float> negatives) {
  std::vector<float> sorted(negatives.begin(), negatives.end());
  std::ranges::sort(sorted);
  double wins = 0;
  for (const float score : positives) {
    const auto ties = std::ranges::equal_range(sorted, score);
    wins +=
        static_cast<double>(ties.begin() - sorted.begin()) + static_cast<double>(ties.size()) / 2;
  }
  return wins / static_cast<double>(positives.size() * negatives.size());
}

}  // namespace eyelid
