#include <gmock/gmock.h>

#include "output/report/formats.h"

namespace eyelid::output {
namespace {

using testing::HasSubstr;

// Each visit lasts ten seconds.
SummaryText AfterVideo(int64_t minutes, int64_t occupied, int visits = 0) {
  const pipeline::AuditCounts audit{
      300 * minutes + 100,          minutes * 60s, minutes, occupied, static_cast<double>(minutes),
      static_cast<double>(occupied)};
  storage::ScanResults results{.gates = {{.audit = audit}}};
  results.recall = 0.98;
  storage::FileResult file{.counts = {.analysed = audit.skipped + 1}};
  file.log.resize(minutes);
  file.events.assign(visits, {.span = {.end = 10s}});
  results.Count(file);
  return Summarise(results);
}

TEST(SummaryText, ClaimsNoMoreAboutMissesThanTheChecksShow) {
  EXPECT_THAT(AfterVideo(0, 0).misses, HasSubstr("nothing is known about misses"));
  EXPECT_THAT(AfterVideo(3, 0).misses, HasSubstr("too few checks"));
  EXPECT_THAT(AfterVideo(60, 0).misses, HasSubstr("at most 5.4% of the time skipped"));
  EXPECT_THAT(AfterVideo(60, 0).misses, HasSubstr("cannot rule out a brief visit"));
  EXPECT_THAT(AfterVideo(60, 2).misses,
              HasSubstr("probably missed others, in about 3.3% of the time"));
}

TEST(SummaryText, VerifiesARecallOnlyWithEnoughVisitsAndAuditsToBackThem) {
  EXPECT_THAT(
      AfterVideo(600, 0, 148).recall,
      HasSubstr("not yet verified: this scan had 148 real visits, and that takes at least 149"));
  EXPECT_THAT(
      AfterVideo(600, 0, 149).recall,
      HasSubstr(
          "not yet verified: with 149 real visits, the checks show only that it is at least 0.88"));
  EXPECT_THAT(AfterVideo(600, 0, 1000).recall, HasSubstr("0.98 is verified"));
  EXPECT_THAT(AfterVideo(600, 1, 1000).recall, HasSubstr("not yet verified"));
}

TEST(SummaryText, NeverPassesOffASkippedPictureAsChecked) {
  storage::ScanResults results{
      .gates = {{.medium = vision::Medium::kPictures, .audit = {120, {}, 10, 1, 10, 1}}}};
  results.recall = 0.9;
  results.may_skip_pictures = true;
  const storage::FileResult skipped{.is_picture = true, .rejected_by_gate = true};
  for (int picture = 0; picture < 110; ++picture) results.Count(skipped);
  std::ostringstream detections;
  WriteMegaDetectorJson(
      results,
      [&](storage::FileParts /*parts*/, const storage::FileVisitor& visit) { visit(skipped); },
      detections);
  EXPECT_THAT(Summarise(results).pictures,
              HasSubstr("skipped 110 pictures, which the teacher never saw"));
  EXPECT_THAT(Summarise(results).pictures, HasSubstr("of those skipped, about 11 and at most"));
  EXPECT_THAT(detections.str(), HasSubstr(R"("failure":"skipped by the gate","detections":null)"));
}

TEST(SummaryText, SaysWhyAGateFailedOpen) {
  storage::ScanResults results{
      .gates = {{.camera = "porch", .fail_open = pipeline::FailOpenReason::kLowRecall}}};
  results.Count({.log = {3, {{}, {.fail_open = pipeline::FailOpenReason::kLowRecall}}}});
  EXPECT_THAT(Summarise(results).gate,
              HasSubstr("open for 3 calls because it fell short of the recall"));
  EXPECT_THAT(Summarise(results).gate, HasSubstr(R"(stays open, for "porch")"));
}

}  // namespace
}  // namespace eyelid::output
