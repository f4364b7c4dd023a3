#include <chrono>

#include "output/report/formats.h"
#include "output/report/label_groups.h"
#include "output/report/results_json.h"
#include "output/report/web_bundle.h"

namespace eyelid::output {
namespace {

Json FileJson(const storage::FileResult& file) {
  Json scanned = Json::array();
  for (const TimeSpan& span : file.scanned) {
    scanned.push_back({RoundedSeconds(span.start), RoundedSeconds(span.end)});
  }
  Json asked = Json::array();
  for (const pipeline::Observation& observation : file.log)
    asked.push_back(Rounded(Seconds(observation.time), 1));
  return {{"name", file.name},
          {"camera", file.camera},
          {"picture", file.is_picture},
          {"skipped", file.Skipped()},
          {"start_time", file.start ? Json(FormatWallClock(*file.start)) : Json()},
          {"scanned", std::move(scanned)},
          {"asked", std::move(asked)}};
}

Json PageEventJson(const storage::FileResult& file, const pipeline::Event& event) {
  Json entry = EventJson(file, event);
  entry["possible"] = event.possible;
  entry["picture"] = file.is_picture;
  Json& places = entry["places"] = Json::array();
  for (const Box& box : event.boxes) places.push_back(BoxJson(box));
  return entry;
}

// web/scan/results.js declares the same shape, plus the lists of files and events.
Json PageData(const storage::ScanResults& results, const storage::EachFile& files) {
  Json cameras = Json::array();
  for (const storage::CameraResult& camera : results.cameras) {
    Json zones = Json::array();
    for (const vision::Zone& zone : camera.zones) {
      Json polygon = Json::array();
      for (const vision::Zone::Corner& corner : zone.polygon)
        polygon.push_back({Rounded(corner.x, 4), Rounded(corner.y, 4)});
      zones.push_back(
          {{"name", zone.name}, {"ignore", zone.ignore}, {"polygon", std::move(polygon)}});
    }
    cameras.push_back({{"name", camera.name}, {"view", camera.view}, {"zones", std::move(zones)}});
  }
  const SummaryText text = Summarise(results);
  return {{"written_s", std::chrono::system_clock::to_time_t(std::chrono::system_clock::now())},
          {"summary", SummaryObject(results, files)},
          {"text",
           {{"found", text.found},
            {"details", text.details},
            {"cost", text.cost},
            {"misses", text.misses},
            {"pictures", text.pictures},
            {"recall", text.recall},
            {"gate", text.gate},
            {"unfinished", text.unfinished}}},
          {"groups", GroupsJson(results.labels)},
          {"cameras", std::move(cameras)},
          {"scenery", SceneryJson(results)}};
}

// Inside a script element only "<" is special to HTML, and JSON can write it as an escape.
std::string ScriptSafe(const std::string& json) {
  std::string safe;
  for (const char character : json) {
    if (character == '<') {
      safe += "\\u003c";
    } else {
      safe += character;
    }
  }
  return safe;
}

}  // namespace

void WriteReportPage(const storage::ScanResults& results, const storage::EachFile& files,
                     std::ostream& out) {
  static const std::string kPage = BundleWebApp("/scan/main.js");
  const size_t body_end = kPage.rfind("</body>");
  out << kPage.substr(0, body_end) << R"(<script type="application/json" id="results">)";
  JsonStream json(out, ScriptSafe);
  json.Fields(PageData(results, files));
  json.BeginList("files");
  files({.log = true}, [&](const storage::FileResult& file) {
    if (!file.scanned.empty()) json.Item(FileJson(file));
  });
  json.EndList();
  json.BeginList("events");
  files({.events = true}, [&](const storage::FileResult& file) {
    for (const pipeline::Event& event : file.events) json.Item(PageEventJson(file, event));
  });
  json.EndList();
  json.End();
  out << "</script>" << kPage.substr(body_end);
}

// The page is edited as text because it may be too large to parse. Quotes within its strings are
// escaped, so no file or camera name can match these patterns.
bool InterruptReportPage(const std::string& notice, std::string& text) {
  constexpr std::string_view kRunning = R"("state":"running")";
  constexpr std::string_view kUnfinished = R"("unfinished":")";
  const size_t state = text.find(kRunning);
  if (state == std::string::npos) return false;
  text.replace(state, kRunning.size(), R"("state":"interrupted")");
  const std::string quoted = ScriptSafe(DumpJson(notice + ' '));
  text.insert(text.find(kUnfinished, state) + kUnfinished.size(), quoted, 1, quoted.size() - 2);
  return true;
}

}  // namespace eyelid::output
