#include "output/report/results_json.h"

#include <utility>

#include "output/report/formats.h"
#include "output/report/misses.h"
#include "output/report/wording.h"

namespace eyelid::output {
namespace {

constexpr int kFormatVersion = 1;

Json TextOrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json MissesJson(const storage::ScanResults& results, vision::Medium medium) {
  const MissEstimate misses = EstimateMisses(results, medium);
  Json json = AuditJson(misses.audit);
  json["found"] = misses.found;
  json["missed_estimate"] = Rounded(misses.estimate, 1);
  json["missed_bound"] = Rounded(misses.upper_bound, 1);
  json["recall_verified"] = results.recall && misses.Verifies(*results.recall);
  return json;
}

Json AllAuditsJson(const storage::ScanResults& results) {
  const pipeline::AuditCounts video = results.AuditOf(vision::Medium::kVideo);
  const pipeline::AuditCounts pictures = results.AuditOf(vision::Medium::kPictures);
  // A share of time and a share of pictures cannot be combined, so the shares are those of the
  // video if any was skipped.
  Json json = AuditJson(video.skipped > 0 ? video : pictures);
  json.update({{"skipped", video.skipped + pictures.skipped},
               {"checked", video.checked + pictures.checked},
               {"occupied", video.occupied + pictures.occupied}});
  for (const vision::Medium medium : {vision::Medium::kVideo, vision::Medium::kPictures})
    json[NameOf(medium)] = MissesJson(results, medium);
  return json;
}

Json GatesJson(const storage::ScanResults& results) {
  int trained = 0;
  Json cameras = Json::array();
  for (const storage::GateResult& gate : results.gates) {
    trained += gate.trained;
    cameras.push_back(
        {{"camera", gate.camera},
         {"medium", NameOf(gate.medium)},
         {"started_from", TextOrNull(gate.started_from)},
         {"kept_as", TextOrNull(gate.stored_as)},
         {"trained", gate.trained},
         {"refused", gate.refused},
         {"distilled", gate.distilled},
         {"threshold", gate.threshold ? Json(Rounded(*gate.threshold, 2)) : Json()},
         {"fine", gate.use_quarters},
         {"open", gate.fail_open == pipeline::FailOpenReason::kNone ? Json()
                                                                    : Json(NameOf(gate.fail_open))},
         {"analysed", gate.analysed},
         {"taught", gate.taught},
         {"audit", AuditJson(gate.audit)}});
  }
  Json open = Json::object();
  for (const auto& [fail_open, calls] : results.totals.calls_failing_open)
    open[NameOf(fail_open)] = calls;
  return {{"trained", trained},
          {"kernels", vision::KernelTarget()},
          {"recall", results.recall ? Json(*results.recall) : Json()},
          {"calls_while_open", std::move(open)},
          {"cameras", std::move(cameras)}};
}

Json PicturesJson(const storage::ScanResults& results) {
  const SkippingEstimate skipping = EstimateSkipping(results);
  return {{"skipped", results.totals.pictures_skipped},
          {"skipping_would_save", skipping.calls_saved},
          {"skipping_would_lose", skipping.pictures_lost}};
}

Json FixturesJson(const storage::ScanResults& results) {
  Json list = Json::array();
  for (const storage::CameraResult& camera : results.cameras) {
    for (int i = 0; i < std::ssize(camera.fixtures); ++i) {
      list.push_back({{"camera", camera.name},
                      {"number", i},
                      {"label", camera.fixtures[i].label},
                      {"bbox", BoxJson(camera.fixtures[i].box)}});
    }
  }
  return list;
}

// The subjects' times are written relative to `origin`.
Json SubjectsJson(std::span<const pipeline::Subject> subjects, Time origin) {
  Json list = Json::array();
  for (const pipeline::Subject& subject : subjects) {
    Json path = Json::array();
    for (const vision::Waypoint& waypoint : subject.path) {
      Json& point = path.emplace_back(BoxJson(waypoint.box));
      point.insert(point.begin(), RoundedSeconds(waypoint.time - origin));
    }
    list.push_back({{"id", list.size() + 1},
                    {"label", subject.label},
                    {"first_s", path.front()[0]},
                    {"last_s", path.back()[0]},
                    {"direction", pipeline::DirectionOf(subject.path)},
                    {"zones", subject.zones},
                    {"path", path}});
  }
  return list;
}

// `clock` is the date and time at which the event's times are zero, if that is known.
Json CommonEventJson(const pipeline::Event& event, const std::optional<WallClock>& clock,
                     bool with_subjects) {
  const pipeline::EventFiles& files = event.files;
  Json json = {{"camera", event.camera},
               {"file", event.source},
               {"start_s", RoundedSeconds(event.span.start - event.origin)},
               {"end_s", RoundedSeconds(event.span.end - event.origin)},
               {"labels", event.labels},
               {"score", Rounded(event.score, 3)},
               {"snapshot", TextOrNull(files.snapshot)},
               {"clip", TextOrNull(files.clip)}};
  if (!files.clip.empty()) json["clip_start_s"] = RoundedSeconds(files.clip_start - event.origin);
  if (clock) {
    json["start_time"] = FormatWallClock(*clock + event.span.start);
    json["end_time"] = FormatWallClock(*clock + event.span.end);
  }
  if (event.continues_in_next_file) json["runs_on"] = true;
  if (event.stationary) json["still"] = true;
  if (event.fixture) json.update({{"repeats", true}, {"fixture", *event.fixture}});
  if (!event.zones.empty()) json["zones"] = event.zones;
  if (!event.departed_labels.empty()) json["vanished"] = event.departed_labels;
  if (with_subjects) json["subjects"] = SubjectsJson(event.subjects, event.origin);
  return json;
}

}  // namespace

Json BoxJson(const Box& box) {
  return {Rounded(box.x, 4), Rounded(box.y, 4), Rounded(box.width, 4), Rounded(box.height, 4)};
}

Json AuditJson(const pipeline::AuditCounts& audit) {
  return {{"skipped", audit.skipped},
          {"checked", audit.checked},
          {"occupied", audit.occupied},
          {"missed_share", Rounded(audit.MissedShare(), 4)},
          {"missed_share_bound", Rounded(audit.MissedShareBound(), 4)}};
}

Json EventJson(const storage::FileResult& file, const pipeline::Event& event) {
  return CommonEventJson(event, file.start, !file.is_picture);
}

Json LiveEventJson(const pipeline::Event& event) {
  Json json = {
      {"id", event.id}, {"open", event.open}, {"confirmed_time", FormatUtc(event.confirmed)}};
  json.update(CommonEventJson(event, WallClock{.utc = true}, true));
  return json;
}

Json SceneryJson(const storage::ScanResults& results) {
  Json list = Json::array();
  for (const storage::CameraResult& camera : results.cameras) {
    for (const pipeline::Scenery& scenery : camera.scenery) {
      list.push_back({{"camera", camera.name},
                      {"label", results.labels.at(scenery.detection.label).name},
                      {"score", Rounded(scenery.detection.score, 3)},
                      {"bbox", BoxJson(scenery.detection.box)}});
    }
  }
  return list;
}

void JsonStream::Key(std::string_view key) {
  out_ << (std::exchange(any_key_, true) ? ",\n\"" : "{\"") << key << "\": ";
}

void JsonStream::Fields(const Json& object) {
  for (const auto& [key, value] : object.items()) {
    Key(key);
    Write(DumpJson(value));
  }
}

void JsonStream::BeginList(std::string_view key) {
  Key(key);
  out_ << '[';
  any_item_ = false;
}

void JsonStream::ItemText(const std::string& json) {
  out_ << (std::exchange(any_item_, true) ? ",\n" : "\n");
  Write(json);
}

void WriteEventsJson(const storage::ScanResults& results, const storage::EachFile& files,
                     std::ostream& out) {
  JsonStream json(out);
  json.Fields({{"format", kFormatVersion}, {"root", results.root}});
  for (const bool possible : {false, true}) {
    json.BeginList(possible ? "possible" : "events");
    files({.events = true}, [&](const storage::FileResult& file) {
      for (const pipeline::Event& event : file.events) {
        if (event.possible == possible) json.Item(EventJson(file, event));
      }
    });
    json.EndList();
  }
  json.Fields({{"scenery", SceneryJson(results)}, {"fixtures", FixturesJson(results)}});
  json.End();
}

Json SummaryObject(const storage::ScanResults& results, const storage::EachFile& files) {
  const storage::Totals& totals = results.totals;
  Json failed = Json::array();
  Json warnings = Json::array();
  files({}, [&](const storage::FileResult& file) {
    if (!file.failure.empty()) failed.push_back({{"file", file.name}, {"reason", file.failure}});
    for (const std::string& warning : file.warnings) {
      warnings.push_back({{"file", file.name}, {"reason", warning}});
    }
  });
  constexpr std::array kStates = {"running", "finished", "interrupted"};  // In ScanState's order.
  return {{"format", kFormatVersion},
          {"state", kStates.at(static_cast<size_t>(results.state))},
          {"teacher", results.teacher},
          {"looked_for", results.looked_for},
          {"events", totals.events},
          {"not_looked_for", totals.frames_with_other},
          {"files",
           {{"listed", results.files_listed},
            {"read", totals.files_read},
            {"earlier", results.files_earlier},
            {"from_earlier_release", totals.files_outdated},
            {"ignored", results.files_ignored},
            {"failed", std::move(failed)},
            {"warnings", std::move(warnings)}}},
          {"frames",
           {{"decoded", results.frames_decoded},
            {"analysed", results.frames_analysed},
            {"skimmed", results.frames_skimmed},
            {"taught", results.frames_taught},
            {"close_looks", results.crop_calls}}},
          {"all_runs", {{"analysed", totals.analysed}, {"taught", totals.taught}}},
          {"pictures", PicturesJson(results)},
          {"seconds",
           {{"footage", RoundedSeconds(totals.footage)},
            {"wall", Rounded(results.wall_s, 3)},
            {"decode", Rounded(results.decode_s, 3)},
            {"gate", Rounded(results.gate_s, 3)},
            {"teacher", Rounded(results.teacher_s, 3)},
            {"training", Rounded(results.training_s, 3)}}},
          {"gate", GatesJson(results)},
          {"audit", AllAuditsJson(results)},
          {"second_pass",
           {{"files", results.second_pass_files},
            {"taught", results.second_pass_calls},
            {"events", results.second_pass_events}}},
          {"notices", results.notices}};
}

void WriteSummaryJson(const storage::ScanResults& results, const storage::EachFile& files,
                      std::ostream& out) {
  out << DumpJson(SummaryObject(results, files), 2) << '\n';
}

bool InterruptSummaryJson(const std::string& notice, std::string& text) {
  Json summary = Json::parse(text);
  if (summary.at("state") != "running") return false;
  summary["state"] = "interrupted";
  summary["notices"].push_back(notice);
  text = DumpJson(summary, 2) + '\n';
  return true;
}

}  // namespace eyelid::output
