#include "output/report/trust_text.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "output/report/misses.h"
#include "output/report/wording.h"

namespace eyelid::output {
namespace {

// A looser bound than this tells a reader nothing, unless it is loose because the audits found
// subjects.
constexpr double kUsefulBound = 0.5;
constexpr int64_t kMinChecksForBound = 10;
constexpr size_t kMaxNames = 3;

std::string Sentences(const std::vector<std::string>& sentences) {
  return fmt::format("{}", fmt::join(sentences, " "));
}

std::string NoneOr(int64_t count) { return count == 0 ? "none" : std::to_string(count); }

std::string VideoMisses(const pipeline::AuditCounts& audit) {
  if (audit.checked == 0)
    return "No skipped frame was drawn for a check, so nothing is known about misses.";
  std::string text = fmt::format("Of {} checked at random, {} held a new or moving subject",
                                 Count(audit.checked, "skipped frame"), NoneOr(audit.occupied));
  const double bound = audit.MissedShareBound();
  if (audit.occupied > 0) {
    text += fmt::format(
        ", so the gate has probably missed others, in about {:.1f}% of the time skipped between "
        "visits ({})",
        100 * audit.MissedShare(), Duration(audit.MissedShare() * Seconds(audit.skipped_time)));
  }
  if (bound > kUsefulBound && audit.checked < kMinChecksForBound) {
    text += "; that is too few checks to put a limit on misses.";
  } else {
    text += fmt::format(": at most {:.1f}% of {} (95% confidence).", std::ceil(1000 * bound) / 10,
                        audit.occupied > 0 ? "it" : "the time skipped between visits did");
  }
  return text + " Checks cannot rule out a brief visit, or one that the teacher overlooks.";
}

std::string RecallIn(const storage::ScanResults& results, vision::Medium medium, double recall) {
  const MissEstimate misses = EstimateMisses(results, medium);
  const bool video = medium == vision::Medium::kVideo;
  const std::string subject =
      fmt::format("A recall of {}{}{}", recall, video ? "" : " in pictures",
                  std::ranges::count(results.gates, medium, &storage::GateResult::medium) > 1
                      ? ", over all cameras together,"
                      : "");
  const std::string found = video ? Count(misses.found, "real visit")
                                  : Count(misses.found, "picture") + " with a subject";
  if (misses.found < pipeline::ExamplesToProveRecall(recall)) {
    return fmt::format("{} is not yet verified: this scan had {}, and that takes at least {}.",
                       subject, found, pipeline::ExamplesToProveRecall(recall));
  }
  return fmt::format("{} is {}: with {}, the checks show {}at least {:.3f}{} (95% confidence).",
                     subject, misses.Verifies(recall) ? "verified" : "not yet verified", found,
                     misses.Verifies(recall) ? "" : "only that it is ",
                     std::floor(1000 * misses.RecallLowerBound()) / 1000,
                     video ? ", for visits as long as those found" : "");
}

const char* DescribeFailOpenReason(pipeline::FailOpenReason fail_open) {
  constexpr std::array kReasons = {
      "",
      "before it was trained",
      "because it was damaged",
      "while it got to know a view",
      "to retrain after a miss",
      "because it fell short of the recall on examples that it was not trained on"};
  return kReasons.at(static_cast<size_t>(fail_open));
}

std::string Names(const std::set<std::string>& names) {
  if (names.size() > kMaxNames) return Count(std::ssize(names), "camera");
  return fmt::format("\"{}\"", fmt::join(names, "\", \""));
}

}  // namespace

std::string DescribeMisses(const storage::ScanResults& results) {
  if (results.totals.analysed == 0) return "Nothing was checked.";
  if (results.totals.taught == results.totals.analysed) {
    return "No analysed frame was skipped. What the teacher itself overlooks is still missed.";
  }
  std::vector<std::string> sentences;
  if (results.totals.taught + results.totals.pictures_skipped < results.totals.analysed) {
    sentences.push_back(VideoMisses(results.AuditOf(vision::Medium::kVideo)));
  }
  if (results.second_pass_files > 0) {
    sentences.push_back(fmt::format("After a miss, a retrained gate went over {} again: {} and {}.",
                                    Count(results.second_pass_files, "file"),
                                    Count(results.second_pass_calls, "more call"),
                                    Count(results.second_pass_events, "more event")));
  }
  return Sentences(sentences);
}

std::string DescribeSkippedPictures(const storage::ScanResults& results) {
  const MissEstimate misses = EstimateMisses(results, vision::Medium::kPictures);
  if (const int64_t skipped = results.totals.pictures_skipped; skipped > 0) {
    const std::string text =
        fmt::format("The gate skipped {}, which the teacher never saw.", Count(skipped, "picture"));
    if (misses.audit.checked == 0)
      return text + " None was drawn for a check, so nothing is known about misses.";
    const std::string estimate =
        misses.audit.occupied > 0 ? fmt::format("about {:.0f} and ", misses.estimate) : "";
    return fmt::format(
        "{} Of {} more that were checked at random, {} held a subject. So, of those skipped, {}at "
        "most {:.0f} do (95% confidence).",
        text, misses.audit.checked, NoneOr(misses.audit.occupied), estimate,
        std::ceil(misses.upper_bound));
  }
  if (results.may_skip_pictures || !results.recall || results.totals.pictures == 0) return "";
  const SkippingEstimate skipping = EstimateSkipping(results);
  if (skipping.calls_saved == 0)
    return fmt::format("Skipping pictures, with --recall {}, would have saved nothing.",
                       *results.recall);
  return fmt::format(
      "Skipping pictures, with --recall {}, would have saved about {} and lost about {} of the {} "
      "with a subject.",
      *results.recall, Count(skipping.calls_saved, "call"), skipping.pictures_lost, misses.found);
}

std::string DescribeRecall(const storage::ScanResults& results) {
  if (!results.recall) return "";
  std::vector<std::string> sentences;
  if (results.AuditOf(vision::Medium::kVideo).skipped > 0)
    sentences.push_back(RecallIn(results, vision::Medium::kVideo, *results.recall));
  if (results.totals.pictures_skipped > 0)
    sentences.push_back(RecallIn(results, vision::Medium::kPictures, *results.recall));
  return Sentences(sentences);
}

std::string DescribeGates(const storage::ScanResults& results) {
  std::set<std::string> warm_started;
  std::set<std::string> short_of_recall;
  for (const storage::GateResult& gate : results.gates) {
    if (!gate.started_from.empty()) warm_started.insert(gate.started_from);
    if (gate.fail_open == pipeline::FailOpenReason::kLowRecall &&
        (gate.medium == vision::Medium::kVideo || results.may_skip_pictures)) {
      short_of_recall.insert(gate.camera);
    }
  }
  std::vector<std::string> sentences;
  if (!warm_started.empty())
    sentences.push_back(
        fmt::format("The gate started from what was learned for {}.", Names(warm_started)));
  std::vector<std::string> open_reasons;
  open_reasons.reserve(results.totals.calls_failing_open.size());
  for (const auto& [fail_open, calls] : results.totals.calls_failing_open)
    open_reasons.push_back(
        fmt::format("{} {}", Count(calls, "call"), DescribeFailOpenReason(fail_open)));
  if (!open_reasons.empty())
    sentences.push_back(fmt::format("The gate stood open for {}.", fmt::join(open_reasons, "; ")));
  if (!short_of_recall.empty())
    sentences.push_back(
        fmt::format("It still falls short, and stays open, for {}.", Names(short_of_recall)));
  return Sentences(sentences);
}

}  // namespace eyelid::output
