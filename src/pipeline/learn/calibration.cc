#include "pipeline/learn/calibration.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "pipeline/events/audit.h"

namespace eyelid::pipeline {
namespace {

// The threshold is capped because no example vouches for subjects dimmer than any seen so far. On
// real footage, those that a teacher can detect nearly always score over 4, and each logit lower
// misses about a third as many.
float MaxThreshold(double recall) {
  constexpr double kMeasuredThreshold = 4;
  constexpr double kMeasuredMisses = 0.02;
  return std::max(kMinThreshold, static_cast<float>(kMeasuredThreshold +
                                                    std::log((1 - recall) / kMeasuredMisses)));
}

// A gate that is failing open only has to get the most obvious subjects sent sooner.
constexpr float kThresholdWhenOpen = 2;
// Differences within the noise of such small validation sets are ignored.
constexpr double kPastedSlack = 0.02;
constexpr double kCallsSlack = 0.1;

constexpr size_t kMinRealGroups = 4;
constexpr size_t kMinEmpties = 8;
constexpr int kShareSteps = 100;
// The chance that the next run is of a kind about which the gate knows nothing, times the number of
// runs seen. It keeps a few lucky runs from closing the gate.
constexpr double kUnfamiliarRuns = 0.6;

double AuditFindProbability(const PictureRun& run) {
  return std::min(1.0, run.length * kPictureAuditShare);
}

}  // namespace

VideoCalibration CalibrateForVideo(const vision::Validation& validation, double recall) {
  const float needed = std::min(vision::ThresholdFor(validation.pasted, recall),
                                vision::ThresholdFor(validation.real, recall));
  if (needed < kMinThreshold || validation.blind_cells.any())
    return {.threshold = kThresholdWhenOpen, .low_recall = true};
  return {.threshold = std::min(needed, MaxThreshold(recall))};
}

bool NoWorseForVideo(const vision::Validation& candidate, const vision::Validation& in_use,
                     double recall, bool compare_calls) {
  const VideoCalibration ours = CalibrateForVideo(candidate, recall);
  const VideoCalibration theirs = CalibrateForVideo(in_use, recall);
  const auto catches = [&](auto part, double slack) {
    return vision::ShareOver(candidate.*part, kMinThreshold) + slack >=
           std::min(recall, vision::ShareOver(in_use.*part, kMinThreshold));
  };
  if ((candidate.blind_cells & ~in_use.blind_cells).any()) return false;
  if (!catches(&vision::Validation::real, 0) || !catches(&vision::Validation::pasted, kPastedSlack))
    return false;
  if (!compare_calls || theirs.low_recall) return true;
  if (ours.low_recall) return false;
  return candidate.empty.size() < kMinEmpties ||
         vision::ShareOver(candidate.empty, ours.threshold) <=
             vision::ShareOver(in_use.empty, theirs.threshold) + kCallsSlack;
}

std::optional<double> AucForPictures(const vision::Validation& validation, bool allow_pasted) {
  if (validation.empty.size() < kMinEmpties) return std::nullopt;
  std::set<int> groups;
  for (const vision::WeightedScore& scored : validation.real) groups.insert(scored.group);
  if (groups.size() >= kMinRealGroups)
    return vision::AreaUnderCurve(validation.real, validation.empty);
  if (!allow_pasted || validation.pasted.empty()) return std::nullopt;
  return vision::AreaUnderCurve(validation.pasted, validation.empty);
}

float ShareToSend(std::span<const PictureRun> runs, double recall) {
  if (runs.empty()) return 0;  // There are only pasted subjects to go by.
  double length_sum = 0;
  for (const PictureRun& run : runs) length_sum += run.length;
  const double unfamiliar = length_sum / static_cast<double>(runs.size());
  for (int step = 0; step < kShareSteps; ++step) {
    const float share = static_cast<float>(step) / kShareSteps;
    double pictures = unfamiliar;
    double lost = unfamiliar * kUnfamiliarRuns * (1 - share);
    for (const PictureRun& run : runs) {
      if (!run.rank) continue;
      const double represented = run.length / (run.by_audit ? AuditFindProbability(run) : 1);
      pictures += represented;
      if (*run.rank > 0 && *run.rank >= share)
        lost += represented * (1 - AuditFindProbability(run));
    }
    if (lost <= (1 - recall) * pictures) return share;
  }
  return 1;
}

}  // namespace eyelid::pipeline
