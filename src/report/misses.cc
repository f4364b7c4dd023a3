#include "report/misses.h"

#include <algorithm>
#include <cmath>

namespace eyelid {
namespace {

// Three frames at the usual rate: the least that counts as a visit.
constexpr Time kShortestVisit = 600ms;

Misses InVideo(const ScanResults& results) {
  Misses misses{.audit = results.AuditOf(Medium::kVideo)};
  std::vector<Time> lengths = results.totals.visit_lengths;
  std::ranges::sort(lengths);
  misses.found = std::ssize(lengths);
  const Time usual =
      std::max(kShortestVisit, lengths.empty() ? Time{} : lengths[(lengths.size() - 1) / 2]);
  const double room = Seconds(misses.audit.skipped_time) / Seconds(usual);
  misses.estimate = misses.audit.MissedShare() * room;
  misses.most = misses.audit.MissedShareBound() * room;
  return misses;
}

Misses InPictures(const ScanResults& results) {
  Misses misses{.audit = results.AuditOf(Medium::kPictures),
                .found = results.totals.pictures_found};
  const auto recovered = static_cast<double>(results.totals.pictures_recovered);
  const auto unseen = static_cast<double>(results.totals.pictures_skipped);
  misses.estimate = misses.audit.MissedShare() * unseen;
  // The bound is on all that was skipped at first, of which some has been found since.
  const double bound = misses.audit.MissedShareBound() * static_cast<double>(misses.audit.skipped);
  misses.most = std::clamp(bound > recovered ? bound - recovered : unseen, misses.estimate, unseen);
  return misses;
}

}  // namespace

double Misses::LeastRecall() const {
  return found == 0 ? 0 : static_cast<double>(found) / (static_cast<double>(found) + most);
}

bool Misses::Verifies(double recall) const {
  return recall < 1 && found >= ExamplesToShow(recall) && LeastRecall() >= recall;
}

Misses MissesOf(const ScanResults& results, Medium medium) {
  return medium == Medium::kVideo ? InVideo(results) : InPictures(results);
}

Forgone ForgoneSkipping(const ScanResults& results) {
  const auto passed_over = static_cast<double>(results.totals.passed_over_unskipped);
  const auto occupied = static_cast<double>(results.totals.passed_over_found);
  return {.calls_saved = std::lround(passed_over * (1 - kPictureAuditShare)),
          .pictures_lost = std::lround(std::ceil(occupied * (1 - kPictureAuditShare)))};
}

}  // namespace eyelid
