#include "output/report/misses.h"

#include <algorithm>
#include <cmath>

namespace eyelid::output {
namespace {

// The shortest appearance that counts as a visit: three frames at the usual rate.
constexpr Time kMinVisitLength = 600ms;

MissEstimate EstimateVideoMisses(const storage::ScanResults& results) {
  MissEstimate misses{.audit = results.AuditOf(vision::Medium::kVideo)};
  std::vector<Time> lengths = results.totals.visit_lengths;
  std::ranges::sort(lengths);
  misses.found = std::ssize(lengths);
  const Time typical_visit =
      std::max(kMinVisitLength, lengths.empty() ? Time{} : lengths[(lengths.size() - 1) / 2]);
  const double visits_that_fit = Seconds(misses.audit.skipped_time) / Seconds(typical_visit);
  misses.estimate = misses.audit.MissedShare() * visits_that_fit;
  misses.upper_bound = misses.audit.MissedShareBound() * visits_that_fit;
  return misses;
}

MissEstimate EstimatePictureMisses(const storage::ScanResults& results) {
  MissEstimate misses{.audit = results.AuditOf(vision::Medium::kPictures),
                      .found = results.totals.pictures_found};
  const auto recovered = static_cast<double>(results.totals.pictures_recovered);
  const auto unseen = static_cast<double>(results.totals.pictures_skipped);
  misses.estimate = misses.audit.MissedShare() * unseen;
  // The bound covers every picture that was skipped at first, and some have been recovered since.
  const double bound = misses.audit.MissedShareBound() * static_cast<double>(misses.audit.skipped);
  misses.upper_bound =
      std::clamp(bound > recovered ? bound - recovered : unseen, misses.estimate, unseen);
  return misses;
}

}  // namespace

double MissEstimate::RecallLowerBound() const {
  return found == 0 ? 0 : static_cast<double>(found) / (static_cast<double>(found) + upper_bound);
}

bool MissEstimate::Verifies(double recall) const {
  return recall < 1 && found >= pipeline::ExamplesToProveRecall(recall) &&
         RecallLowerBound() >= recall;
}

MissEstimate EstimateMisses(const storage::ScanResults& results, vision::Medium medium) {
  return medium == vision::Medium::kVideo ? EstimateVideoMisses(results)
                                          : EstimatePictureMisses(results);
}

SkippingEstimate EstimateSkipping(const storage::ScanResults& results) {
  const auto rejected_by_gate = static_cast<double>(results.totals.rejected_but_sent);
  const auto occupied = static_cast<double>(results.totals.rejected_but_found);
  return {.calls_saved = std::lround(rejected_by_gate * (1 - pipeline::kPictureAuditShare)),
          .pictures_lost = std::lround(std::ceil(occupied * (1 - pipeline::kPictureAuditShare)))};
}

}  // namespace eyelid::output
