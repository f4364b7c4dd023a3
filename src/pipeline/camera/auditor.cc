#include "pipeline/camera/auditor.h"

#include <algorithm>
#include <utility>

namespace eyelid::pipeline {
namespace {

// After a miss, so that a mended gate is soon confirmed or caught out again.
constexpr double kHurry = 3;
constexpr int kHurriedStretches = 6;
constexpr double kRounding = 1e-9;

}  // namespace

Auditor::Auditor(Random& random, std::optional<double> fixed_draw)
    : random_(&random), fixed_draw_(fixed_draw) {
  BeginStretch();
}

// The rate changes only here, so that no frame's chance depends on its own stretch's draw.
void Auditor::BeginStretch() {
  covered_ = 0;
  mark_ = fixed_draw_.value_or(random_->Unit());
  pace_ = hurried_stretches_left_ > 0 ? kHurry : 1;
  hurried_stretches_left_ = std::max(0, hurried_stretches_left_ - 1);
}

std::optional<double> Auditor::Draw(double usual_probability, Time stands_for) {
  usual_probability_ = usual_probability;
  ++audit_.skipped;
  audit_.skipped_time += stands_for;
  audit_.usual_checks += usual_probability;

  // A frame that does not fit in what is left of a stretch begins the next.
  if (covered_ > 0 && covered_ + usual_probability * pace_ > 1 + kRounding) BeginStretch();
  const double probability = std::min(1.0, usual_probability * pace_);
  const double before = std::exchange(covered_, covered_ + probability);
  return before <= mark_ && mark_ < covered_ ? std::optional(probability) : std::nullopt;
}

std::optional<double> Auditor::DrawFrame(Time frame_interval) {
  return Draw(std::min(1.0, Seconds(frame_interval) / Seconds(kMeanAuditInterval)), frame_interval);
}

void Auditor::OnResponse(double probability, bool occupied) {
  ++audit_.checked;
  if (!occupied) return;
  ++audit_.occupied;
  audit_.usual_finds += usual_probability_ / probability;
  hurried_stretches_left_ = kHurriedStretches;
}

AuditCounts Auditor::Take() { return std::exchange(audit_, {}); }

}  // namespace eyelid::pipeline
