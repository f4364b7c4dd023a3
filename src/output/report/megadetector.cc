#include <algorithm>

#include "output/report/formats.h"
#include "output/report/results_json.h"
#include "output/report/wording.h"

namespace eyelid::output {
namespace {

constexpr int kScoreDecimals = 4;
constexpr double kScoreStep = 1e-4;

// Rounding must not lift a score over the threshold that it fell short of.
double ScoreOf(const vision::Finding& finding, const vision::Label& label) {
  const double score = Rounded(finding.score, kScoreDecimals);
  if (finding.score >= label.confidence) return score;
  return std::min(score, Rounded(std::max(0.0, label.confidence - kScoreStep), kScoreDecimals));
}

// The format has one threshold for all labels. The lowest is given, so that no reader hides a
// detection. Each label's own threshold and group are added, so that the file can be replayed as a
// teacher.
Json DetectorMetadata(std::span<const vision::Label> labels) {
  double lowest = 1;
  Json own = Json::object();
  for (const vision::Label& label : labels) {
    if (label.name.empty()) continue;
    const double threshold = Rounded(label.confidence, kScoreDecimals);
    lowest = std::min(lowest, threshold);
    own[label.name] = {{"threshold", threshold}, {"group", NameOf(label.kind)}};
  }
  return {{"typical_detection_threshold", lowest}, {"eyelid_labels", std::move(own)}};
}

// The entry is built as text, one box at a time: as a JSON tree, a day's detections would take
// gigabytes.
std::string ImageText(const storage::FileResult& file, std::span<const vision::Label> labels,
                      const std::vector<std::string>& categories) {
  Json head = {{"file", file.name}};
  // An empty list would read as "checked, and nothing there".
  if (!file.failure.empty() || file.log.empty()) {
    const char* unseen = file.Skipped() ? "skipped by the gate" : "not scanned";
    head["failure"] = file.failure.empty() ? unseen : file.failure;
    head["detections"] = nullptr;
    if (!file.is_picture) {
      // The format requires these fields for every video, and takes a negative rate as unknown.
      head["frame_rate"] = -1;
      head["frames_processed"] = Json::array();
    }
    return DumpJson(head);
  }
  if (!file.is_picture) {
    head["frame_rate"] = Rounded(file.frame_rate, 4);
    Json& numbers = head["frames_processed"];
    for (const pipeline::Observation& observation : file.log)
      numbers.push_back(observation.frame_number);
  }
  std::string text = DumpJson(head);
  text.back() = ',';
  text += R"("detections":[)";
  for (const pipeline::Observation& observation : file.log) {
    for (const vision::Finding& finding : observation.findings) {
      const std::string& category = categories.at(finding.label);
      Json box = {{"category", category},
                  {"conf", ScoreOf(finding, labels[finding.label])},
                  {"bbox", BoxJson(finding.box)}};
      if (!file.is_picture) box["frame_number"] = observation.frame_number;
      if (text.back() != '[') text += ',';
      text += DumpJson(box);
    }
  }
  return text + "]}";
}

}  // namespace

void WriteMegaDetectorJson(const storage::ScanResults& results, const storage::EachFile& files,
                           std::ostream& out) {
  Json names = Json::object();
  std::vector<std::string> categories;
  for (const vision::Label& label : results.labels) {
    categories.push_back(std::to_string(names.size() + 1));
    if (!label.name.empty()) names[categories.back()] = label.name;
  }
  const Json info = {{"format_version", "1.6"},
                     {"detector", results.teacher},
                     {"detector_metadata", DetectorMetadata(results.labels)}};
  JsonStream json(out);
  json.Fields({{"info", info}, {"detection_categories", names}});
  json.BeginList("images");
  files({.log = true}, [&](const storage::FileResult& file) {
    json.ItemText(ImageText(file, results.labels, categories));
  });
  json.EndList();
  json.End();
}

}  // namespace eyelid::output
