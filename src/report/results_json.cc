#include "report/results_json.h"

#include <cmath>

#include "report/formats.h"

namespace eyelid {
namespace {

constexpr int kFormatVersion = 1;

Json PathOrNull(const std::string& path) { return path.empty() ? Json() : Json(path); }

}  // namespace

double Rounded(double value, int decimals) {
  const double scale = std::pow(10.0, decimals);
  return std::round(value * scale) / scale;
}

double RoundedSeconds(Time time) { return Rounded(Seconds(time), 3); }

Json BoxJson(const Box& box) {
  return {Rounded(box.x, 4), Rounded(box.y, 4), Rounded(box.width, 4), Rounded(box.height, 4)};
}

std::string Dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json EventJson(const ScanResults& results, const FileResult& file, const ReportedEvent& event) {
  Json json = {{"camera", file.camera},
               {"file", file.name},
               {"start_s", RoundedSeconds(event.span.start)},
               {"end_s", RoundedSeconds(event.span.end)},
               {"labels", results.NamesOf(event.labels)},
               {"score", Rounded(event.score, 3)},
               {"snapshot", PathOrNull(event.files.snapshot)},
               {"clip", PathOrNull(event.files.clip)}};
  if (!event.files.clip.empty()) json["clip_start_s"] = RoundedSeconds(event.files.clip_start);
  if (file.start) {
    json["start_time"] = FormatWallClock(*file.start + event.span.start);
    json["end_time"] = FormatWallClock(*file.start + event.span.end);
  }
  if (event.still) json["still"] = true;
  if (event.repeats) json["repeats"] = true;
  if (!event.vanished.empty()) json["vanished"] = results.NamesOf(event.vanished);
  return json;
}

Json SceneryJson(const ScanResults& results) {
  Json list = Json::array();
  for (const CameraResult& camera : results.cameras) {
    for (const Scenery& thing : camera.scenery) {
      list.push_back({{"camera", camera.name},
                      {"label", results.labels.at(thing.detection.label).name},
                      {"score", Rounded(thing.detection.score, 3)},
                      {"bbox", BoxJson(thing.detection.box)}});
    }
  }
  return list;
}

std::string EventsJson(const ScanResults& results) {
  Json events = Json::array();
  Json possible = Json::array();
  for (const FileResult& file : results.files) {
    for (const ReportedEvent& event : file.events) {
      (event.possible ? possible : events).push_back(EventJson(results, file, event));
    }
  }
  return Dump({{"format", kFormatVersion},
               {"root", results.root},
               {"events", std::move(events)},
               {"possible", std::move(possible)},
               {"scenery", SceneryJson(results)}},
              2) +
         '\n';
}

Json SummaryObject(const ScanResults& results) {
  Json failed = Json::array();
  Json warnings = Json::array();
  for (const FileResult& file : results.files) {
    if (!file.failure.empty()) failed.push_back({{"file", file.name}, {"reason", file.failure}});
    for (const std::string& warning : file.warnings) {
      warnings.push_back({{"file", file.name}, {"reason", warning}});
    }
  }
  constexpr std::array kStates = {"running", "finished", "interrupted"};  // As in ScanState.
  return {{"format", kFormatVersion},
          {"state", kStates.at(static_cast<size_t>(results.state))},
          {"teacher", results.teacher},
          {"looked_for", results.looked_for},
          {"events", results.CountEvents()},
          {"files",
           {{"listed", results.files_listed},
            {"read", results.FilesRead()},
            {"ignored", results.files_ignored},
            {"failed", std::move(failed)},
            {"warnings", std::move(warnings)}}},
          {"frames",
           {{"decoded", results.frames_decoded},
            {"analysed", results.frames_analysed},
            {"taught", results.frames_taught}}},
          {"seconds",
           {{"footage", RoundedSeconds(results.FootageScanned())},
            {"wall", Rounded(results.wall_s, 3)},
            {"decode", Rounded(results.decode_s, 3)},
            {"gate", Rounded(results.gate_s, 3)},
            {"teacher", Rounded(results.teacher_s, 3)},
            {"training", Rounded(results.training_s, 3)}}},
          {"gate", {{"trained", results.gates_trained}, {"kernels", KernelTarget()}}},
          {"audit",
           {{"skipped", results.audit.skipped},
            {"checked", results.audit.checked},
            {"occupied", results.audit.occupied},
            {"missed_share_bound", Rounded(results.audit.MissedShareBound(), 4)}}}};
}

std::string SummaryJson(const ScanResults& results) {
  return Dump(SummaryObject(results), 2) + '\n';
}

}  // namespace eyelid
