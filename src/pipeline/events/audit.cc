#include "pipeline/events/audit.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace eyelid::pipeline {
namespace {

constexpr double kRisk = 0.05;

// For any `keep` from 0 to 1, keep^finds * exp((1 - keep) * expected finds) starts at 1 and never
// grows in expectation: it is a supermartingale. So is a mixture of such bets, so by Ville's
// inequality the chance that it ever reaches 1 / kRisk is at most kRisk. Most of the stake is on
// there being no find, which is the usual case.
struct Bet {
  double keep;
  double stake;
};
constexpr std::array<Bet, 5> kBets = {
    {{0, 0.7}, {0.2, 0.12}, {0.45, 0.08}, {0.7, 0.06}, {0.9, 0.04}}};

// Returns the largest expected number of finds that is consistent with seeing only `finds`.
double MaxExpectedFinds(double finds) {
  const auto surprising = [&](double expected) {
    double winnings = 0;
    for (const auto& [keep, stake] : kBets) {
      if (keep == 0 && finds > 0) continue;
      winnings +=
          stake * std::exp((finds > 0 ? finds * std::log(keep) : 0) + (1 - keep) * expected);
    }
    return winnings >= 1 / kRisk;
  };
  double low = finds;
  double high = 2 * finds + 20;
  for (int halving = 0; halving < 40; ++halving) {
    const double middle = (low + high) / 2;
    (surprising(middle) ? high : low) = middle;
  }
  return high;
}

}  // namespace

AuditCounts& AuditCounts::operator+=(const AuditCounts& other) {
  skipped += other.skipped;
  skipped_time += other.skipped_time;
  checked += other.checked;
  occupied += other.occupied;
  base_rate_checks += other.base_rate_checks;
  base_rate_finds += other.base_rate_finds;
  return *this;
}

double AuditCounts::MissedShare() const {
  return checked == 0 ? 0 : std::min(1.0, base_rate_finds / base_rate_checks);
}

double AuditCounts::MissedShareBound() const {
  if (skipped == 0) return 0;
  if (checked == 0) return 1;
  return std::min(1.0, MaxExpectedFinds(base_rate_finds) / base_rate_checks);
}

int64_t ExamplesToProveRecall(double recall) {
  return static_cast<int64_t>(std::ceil(std::log(kRisk) / std::log(recall)));
}

}  // namespace eyelid::pipeline
