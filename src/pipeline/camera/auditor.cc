#include "pipeline/camera/auditor.h"

#include <algorithm>
#include <utility>

namespace eyelid::pipeline {
namespace {

// The audit rate rises after a miss, so that a retrained gate is soon confirmed or caught out
// again.
constexpr double kRateBoost = 3;
constexpr int kBoostedStrata = 6;
constexpr double kRoundingTolerance = 1e-9;

}  // namespace

Auditor::Auditor(Random& random, std::optional<double> fixed_draw)
    : random_(&random), fixed_draw_(fixed_draw) {
  BeginStratum();
}

// The rate changes only here, so that no frame's chance depends on the draw in its own stratum.
void Auditor::BeginStratum() {
  covered_ = 0;
  audit_position_ = fixed_draw_.value_or(random_->Unit());
  rate_factor_ = boosted_strata_left_ > 0 ? kRateBoost : 1;
  boosted_strata_left_ = std::max(0, boosted_strata_left_ - 1);
}

std::optional<double> Auditor::Draw(double usual_probability, Time duration) {
  usual_probability_ = usual_probability;
  ++counts_.skipped;
  counts_.skipped_time += duration;
  counts_.base_rate_checks += usual_probability;

  // A frame that does not fit in what is left of a stratum begins the next.
  if (covered_ > 0 && covered_ + usual_probability * rate_factor_ > 1 + kRoundingTolerance)
    BeginStratum();
  const double probability = std::min(1.0, usual_probability * rate_factor_);
  const double before = std::exchange(covered_, covered_ + probability);
  return before <= audit_position_ && audit_position_ < covered_ ? std::optional(probability)
                                                                 : std::nullopt;
}

std::optional<double> Auditor::DrawFrame(Time frame_interval) {
  return Draw(std::min(1.0, Seconds(frame_interval) / Seconds(kMeanAuditInterval)), frame_interval);
}

void Auditor::OnResponse(double probability, bool occupied) {
  ++counts_.checked;
  if (!occupied) return;
  ++counts_.occupied;
  counts_.base_rate_finds += usual_probability_ / probability;
  boosted_strata_left_ = kBoostedStrata;
}

AuditCounts Auditor::Take() { return std::exchange(counts_, {}); }

}  // namespace eyelid::pipeline
