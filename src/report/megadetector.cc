#include <algorithm>

#include "report/formats.h"
#include "report/results_json.h"

namespace eyelid {
namespace {

// Built as text, one box at a time: as a tree, a day's detections would take gigabytes.
std::string ImageText(const FileResult& file, const std::vector<std::string>& categories) {
  Json head = {{"file", file.name}};
  // An empty list would read as "checked, and nothing there".
  if (!file.failure.empty() || file.log.empty()) {
    const char* unseen = file.Skipped() ? "skipped by the gate" : "not scanned";
    head["failure"] = file.failure.empty() ? unseen : file.failure;
    head["detections"] = nullptr;
    if (!file.is_picture) {
      // The format wants these of every video, and takes a negative rate as unknown.
      head["frame_rate"] = -1;
      head["frames_processed"] = Json::array();
    }
    return Dump(head);
  }
  if (!file.is_picture) {
    head["frame_rate"] = Rounded(file.frame_rate, 4);
    Json& numbers = head["frames_processed"];
    for (const Observation& observation : file.log) numbers.push_back(observation.frame_number);
  }
  std::string text = Dump(head);
  text.back() = ',';
  text += R"("detections":[)";
  for (const Observation& observation : file.log) {
    for (const Finding& finding : observation.findings) {
      Json box = {{"category", categories.at(finding.label)},
                  {"conf", Rounded(finding.score, 4)},
                  {"bbox", BoxJson(finding.box)}};
      if (!file.is_picture) box["frame_number"] = observation.frame_number;
      if (text.back() != '[') text += ',';
      text += Dump(box);
    }
  }
  return text + "]}";
}

}  // namespace

void WriteMegaDetectorJson(const ScanResults& results, const EachFile& files, std::ostream& out) {
  Json names = Json::object();
  std::vector<std::string> categories;
  float threshold = 0;
  for (const Label& label : results.labels) {
    categories.push_back(std::to_string(names.size() + 1));
    if (!label.name.empty()) names[categories.back()] = label.name;
    threshold = std::max(threshold, label.confidence);
  }
  const Json info = {
      {"format_version", "1.6"},
      {"detector", results.teacher},
      {"detector_metadata", {{"typical_detection_threshold", Rounded(threshold, 4)}}}};
  JsonStream json(out);
  json.Fields({{"info", info}, {"detection_categories", names}});
  json.BeginList("images");
  files([&](const FileResult& file) { json.ItemText(ImageText(file, categories)); });
  json.EndList();
  json.End();
}

}  // namespace eyelid
