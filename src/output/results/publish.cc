#include "output/results/publish.h"

#include <fmt/format.h>

#include <algorithm>

#include "output/report/wording.h"
#include "pipeline/events/video_events.h"

namespace eyelid::output {
namespace {

bool IsPictureEvent(const storage::FileResult& file) {
  return file.is_picture && !file.events.empty();
}

vision::Medium MediumOf(const storage::FileResult& file) {
  return file.is_picture ? vision::Medium::kPictures : vision::Medium::kVideo;
}

// Computes the results that depend on all of a scan's files, such as totals and fixtures. The scan
// store must not change while this is in use.
class ResultsAggregator {
 public:
  ResultsAggregator(const storage::ScanInfo& info, storage::ScanStore& store)
      : store_(store), results_{info} {
    store.ForEachEntry({.events = true},
                       [&](const storage::FileRecord& entry) { AddRecord(entry); });
    for (auto& [name, camera] : cameras_)
      results_.cameras[camera.index].fixtures = camera.repeats.FindFixtures();
    ForEachFile(storage::kWholeFile, [&](const storage::FileResult& file) {
      results_.Count(file);
      if (!file.scanned.empty())
        results_.gates[cameras_.at(file.camera).gates.at(MediumOf(file))].taught +=
            std::ssize(file.log);
    });
    if (const int64_t outdated = results_.totals.files_outdated; outdated > 0) {
      results_.notices.push_back(fmt::format(
          "The results of {} are from an earlier release of Eyelid, which may have missed what "
          "this one finds. A scan with --rescan renews them.",
          Count(outdated, "file")));
    }
  }

  [[nodiscard]] const storage::ScanResults& results() const { return results_; }

  void ForEachFile(storage::FileParts parts, const storage::FileVisitor& visit) const {
    store_.ForEachEntry(parts, [&](storage::FileRecord& entry) {
      storage::FileResult& file = entry.file;
      if (file.failure.empty() && file.scanned.empty())
        return;  // The whole file is outside --from and --to.
      if (IsPictureEvent(file)) cameras_.at(file.camera).repeats.Flag(file.events[0]);
      visit(file);
    });
  }

 private:
  struct Camera {
    size_t index = 0;  // This and the values of `gates` are indices into the lists in `results_`.
    std::map<vision::Medium, size_t> gates;
    pipeline::RepeatDetector repeats;
  };

  storage::ViewRecord ViewRecordOf(const storage::FileKey& key, vision::Medium medium) {
    for (const storage::ViewRecord& record : store_.Views(key.camera)) {
      if (record.view == key.view && record.gate.medium == medium) return record;
    }
    return {.gate = {.camera = storage::CameraName(key.camera, key.view), .medium = medium}};
  }

  void AddRecord(const storage::FileRecord& entry) {
    const storage::FileResult& file = entry.file;
    // Exclusion by --from or --to counts as a result. A file that could not be read has none.
    if (file.release < storage::ThisRelease() && (entry.key.complete || !file.scanned.empty()))
      ++results_.totals.files_outdated;
    if (file.scanned.empty()) return;
    const vision::Medium medium = MediumOf(file);
    Camera& camera = cameras_.try_emplace(file.camera, results_.cameras.size()).first->second;
    if (camera.gates.try_emplace(medium, results_.gates.size()).second) {
      const storage::ViewRecord record = ViewRecordOf(entry.key, medium);
      results_.gates.push_back(record.gate);
      if (camera.index == results_.cameras.size())
        results_.cameras.push_back(
            {.name = file.camera, .view = record.picture, .zones = record.zones});
    }
    storage::GateResult& gate = results_.gates[camera.gates[medium]];
    gate.analysed += file.counts.analysed;

    gate.audit += file.counts.audit;
    for (const pipeline::Scenery& scenery : file.scenery)
      pipeline::AddSceneryOnce(scenery, results_.cameras[camera.index].scenery);
    if (IsPictureEvent(file)) camera.repeats.Count(file.events[0]);
  }

  storage::ScanStore& store_;
  storage::ScanResults results_;
  std::map<std::string, Camera> cameras_;
};

}  // namespace

storage::ScanResults Publish(const storage::ScanHeader& header, storage::ScanStore& store,
                             OutputFolder& folder) {
  store.Put(header);
  storage::ScanResults results;
  store.Transaction([&] {
    const ResultsAggregator aggregator(header.scan, store);
    folder.Publish(aggregator.results(),
                   std::bind_front(&ResultsAggregator::ForEachFile, &aggregator));
    results = aggregator.results();
  });
  return results;
}

storage::FullResults ReadResults(const std::filesystem::path& folder) {
  storage::ScanStore store(folder);
  const ResultsAggregator aggregator(store.Header().value().scan, store);
  storage::FullResults results{aggregator.results()};
  aggregator.ForEachFile(storage::kWholeFile,
                         [&](const storage::FileResult& file) { results.files.push_back(file); });
  return results;
}

}  // namespace eyelid::output
