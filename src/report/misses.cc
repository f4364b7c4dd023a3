#include "report/misses.h"

#include <algorithm>
#include <cmath>

namespace eyelid {
namespace {

// Three frames at the usual rate: the least that counts as a visit.
constexpr Time kShortestVisit = 600ms;

Misses InVideo(const ScanResults& results) {
  Misses misses{.audit = results.AuditOf(Medium::kVideo)};
  std::vector<Time> lengths;
  for (const FileResult& file : results.files) {
    for (const ReportedEvent& event : file.events) {
      if (!file.is_picture && !event.possible && !event.still)
        lengths.push_back(event.span.Length());
    }
  }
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
  Misses misses{.audit = results.AuditOf(Medium::kPictures)};
  double recovered = 0;
  for (const FileResult& file : results.files) {
    if (!file.is_picture || !file.HasEvent()) continue;
    if (!file.events[0].fixture) ++misses.found;
    if (file.recovered) ++recovered;
  }
  const auto unseen = static_cast<double>(results.PicturesSkipped());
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
  double passed_over = 0;
  double occupied = 0;
  for (const FileResult& file : results.files) {
    if (!file.passed_over || file.Skipped()) continue;
    ++passed_over;
    if (file.HasEvent() && !file.events[0].fixture) ++occupied;
  }
  return {.calls_saved = std::lround(passed_over * (1 - kPictureAuditShare)),
          .pictures_lost = std::lround(std::ceil(occupied * (1 - kPictureAuditShare)))};
}

std::map<Doubt, int64_t> CallsInDoubt(const ScanResults& results) {
  std::map<Doubt, int64_t> calls;
  for (const FileResult& file : results.files) {
    if (file.is_picture && !results.may_skip_pictures) continue;
    for (const Observation& observation : file.log) {
      if (observation.doubt != Doubt::kNone) ++calls[observation.doubt];
    }
  }
  return calls;
}

}  // namespace eyelid
