#include "storage/events/results.h"

#include <algorithm>

namespace eyelid::storage {
namespace {

void CountEvent(ScanResults& results, const FileResult& file, const pipeline::Event& event) {
  Totals& totals = results.totals;
  if (event.possible) {
    ++totals.possible;
    return;
  }
  ++totals.events;
  if (event.fixture) {
    ++totals.events_of_fixtures;
    totals.fixtures_seen.emplace(file.camera, *event.fixture);
  }
  if (event.stationary) ++totals.stationary;
  if (!file.is_picture && !event.stationary) totals.visit_lengths.push_back(event.span.Length());
  for (const std::string& name : event.labels) ++totals.by_label[name];
}

void CountOthers(ScanResults& results, const pipeline::Observation& observation) {
  std::set<std::string> names;
  for (const vision::Finding& finding : observation.findings) {
    if (finding.verdict == vision::Verdict::kUnwanted &&
        finding.reject_reason != vision::RejectReason::kOutsideZones && results.IsSure(finding))
      names.insert(results.labels[finding.label].name);
  }
  for (const std::string& name : names) ++results.totals.frames_with_other[name];
}

void CountPicture(const FileResult& file, Totals& totals) {
  const bool found = file.HasEvent() && !file.events[0].fixture;
  if (file.failure.empty()) ++totals.pictures;
  if (found) ++totals.pictures_found;
  if (file.HasEvent() && file.recovered) ++totals.pictures_recovered;
  if (!file.rejected_by_gate) return;
  ++(file.Skipped() ? totals.pictures_skipped : totals.rejected_but_sent);
  if (found) ++totals.rejected_but_found;
}

}  // namespace

int32_t ThisRelease() { return EYELID_RELEASE; }

Costs& Costs::operator+=(const Costs& other) {
  for (const auto count : {&Costs::frames_decoded, &Costs::frames_analysed, &Costs::frames_skimmed,
                           &Costs::frames_taught, &Costs::crop_calls, &Costs::second_pass_files,
                           &Costs::second_pass_calls, &Costs::second_pass_events})
    this->*count += other.*count;
  for (const auto seconds :
       {&Costs::wall_s, &Costs::decode_s, &Costs::gate_s, &Costs::teacher_s, &Costs::training_s})
    this->*seconds += other.*seconds;
  return *this;
}

Time FileResult::Footage() const {
  Time total{};
  for (const TimeSpan& span : scanned) total += span.Length();
  return total;
}

bool FileResult::HasEvent() const {
  return std::ranges::count(events, false, &pipeline::Event::possible) > 0;
}

pipeline::AuditCounts ScanResults::AuditOf(vision::Medium medium) const {
  pipeline::AuditCounts audit;
  for (const GateResult& gate : gates) {
    if (gate.medium == medium) audit += gate.audit;
  }
  return audit;
}

const CameraResult* ScanResults::Camera(const std::string& name) const {
  const auto camera = std::ranges::find(cameras, name, &CameraResult::name);
  return camera != cameras.end() ? &*camera : nullptr;
}

void ScanResults::Count(const FileResult& file) {
  ++(file.failure.empty() ? totals.files_read : totals.files_failed);
  if (!file.warnings.empty()) ++totals.files_warned;
  totals.analysed += file.counts.analysed;
  totals.taught += std::ssize(file.log);
  totals.footage += file.Footage();
  for (const pipeline::Observation& observation : file.log) {
    if (observation.fail_open != pipeline::FailOpenReason::kNone &&
        (!file.is_picture || may_skip_pictures))
      ++totals.calls_failing_open[observation.fail_open];
    if (std::ranges::count(observation.findings, vision::RejectReason::kOutsideZones,
                           &vision::Finding::reject_reason) > 0)
      ++totals.frames_outside_zones;
    CountOthers(*this, observation);
  }
  for (const pipeline::Event& event : file.events) CountEvent(*this, file, event);
  if (file.is_picture) CountPicture(file, totals);
}

}  // namespace eyelid::storage
