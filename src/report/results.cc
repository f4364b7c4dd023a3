#include "report/results.h"

#include <algorithm>

namespace eyelid {

Time FileResult::Footage() const {
  Time total{};
  for (const Span& span : scanned) total += span.Length();
  return total;
}

bool FileResult::HasEvent() const {
  return std::ranges::count(events, false, &Event::possible) > 0;
}

Audit ScanResults::AuditOf(Medium medium) const {
  Audit audit;
  for (const GateResult& gate : gates) {
    if (gate.medium == medium) audit += gate.audit;
  }
  return audit;
}

const CameraResult* ScanResults::Camera(const std::string& name) const {
  const auto camera = std::ranges::find(cameras, name, &CameraResult::name);
  return camera != cameras.end() ? &*camera : nullptr;
}

int64_t ScanResults::PicturesSkipped() const {
  return std::ranges::count_if(files, &FileResult::Skipped);
}

int64_t ScanResults::FilesRead() const {
  return std::ranges::count_if(files, [](const FileResult& file) { return file.failure.empty(); });
}

int64_t ScanResults::CountEvents(bool possible) const {
  int64_t count = 0;
  for (const FileResult& file : files)
    count += std::ranges::count(file.events, possible, &Event::possible);
  return count;
}

Time ScanResults::FootageScanned() const {
  Time total{};
  for (const FileResult& file : files) total += file.Footage();
  return total;
}

std::vector<std::string> ScanResults::NamesOf(const std::vector<int>& label_indices) const {
  std::vector<std::string> names;
  names.reserve(label_indices.size());
  for (const int label : label_indices) names.push_back(labels.at(label).name);
  return names;
}

}  // namespace eyelid
