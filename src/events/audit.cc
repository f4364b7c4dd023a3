#include "events/audit.h"

#include <algorithm>
#include <cmath>

namespace eyelid {
namespace {

constexpr double kRisk = 0.05;
// A find changes what is skipped afterwards, so the bound has to hold for every count of finds at
// once. The risk is shared out between the counts, most of it to the usual one: none.
constexpr double kRiskShareOfNone = 0.8;

double PoissonAtMost(int64_t count, double mean) {
  double sum = 0;
  double log_term = -mean;
  for (int64_t i = 0; i <= count; ++i) {
    sum += std::exp(log_term);
    log_term += std::log(mean / static_cast<double>(i + 1));
  }
  return sum;
}

// The largest expected number of finds with which so few is not a surprise.
double MostExpected(int64_t finds) {
  const auto count = static_cast<double>(finds);
  const double risk =
      kRisk * (finds == 0 ? kRiskShareOfNone : (1 - kRiskShareOfNone) / (count * (count + 1)));
  double low = count;
  double high = 2 * count + 20;
  for (int halving = 0; halving < 40; ++halving) {
    const double middle = (low + high) / 2;
    (PoissonAtMost(finds, middle) > risk ? low : high) = middle;
  }
  return high;
}

}  // namespace

void Audit::Add(std::span<const Observation> log) {
  for (const Observation& observation : log) {
    if (observation.reason != Reason::kAudit) continue;
    ++checked;
    probability = std::min(probability, observation.probability);
    if (std::ranges::any_of(observation.sightings, &Sighting::IsNews)) ++occupied;
  }
}

double Audit::MissedShareBound() const {
  if (skipped == 0) return 0;
  if (checked == 0) return 1;
  return std::min(1.0, MostExpected(occupied) / probability / static_cast<double>(skipped));
}

}  // namespace eyelid
