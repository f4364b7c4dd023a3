#include "output/results/publish.h"

#include <fmt/format.h>

#include <algorithm>

#include "output/report/wording.h"
#include "pipeline/events/video_events.h"

namespace eyelid::output {
namespace {

bool IsPictureEvent(const storage::FileResult& file) {
  return file.is_picture && !file.events.empty() && !file.log.empty();
}

// What takes all of a ledger's files to know. The ledger must not change meanwhile.
class Survey {
 public:
  Survey(const storage::ScanInfo& head, storage::ScanStore& store)
      : ledger_(store), results_{head} {
    store.ForEachEntry([&](const storage::FileRecord& entry) { Place(entry); });
    for (auto& [name, camera] : cameras_)
      results_.cameras[camera.index].fixtures = camera.repeats.FindFixtures();
    ForEachFile([&](const storage::FileResult& file) { results_.Count(file); });
    if (const int64_t outdated = results_.totals.files_outdated; outdated > 0) {
      results_.notices.push_back(fmt::format(
          "The results of {} are from an earlier release of Eyelid, which may have missed what "
          "this one finds. A scan with --rescan renews them.",
          Count(outdated, "file")));
    }
  }

  [[nodiscard]] const storage::ScanResults& results() const { return results_; }

  void ForEachFile(const storage::FileVisitor& visit) const {
    ledger_.ForEachEntry([&](storage::FileRecord& entry) {
      storage::FileResult& file = entry.file;
      if (file.failure.empty() && file.scanned.empty())
        return;  // None of it is between --from and --to.
      if (IsPictureEvent(file)) cameras_.at(file.camera).repeats.Flag(file.events[0], file.log[0]);
      visit(file);
    });
  }

 private:
  struct Camera {
    size_t index = 0;  // These are in the results.
    std::map<vision::Medium, size_t> gates;
    pipeline::RepeatDetector repeats;
  };

  storage::ViewRecord StationOf(const storage::FileKey& card, vision::Medium medium) {
    for (const storage::ViewRecord& view_state : ledger_.Views(card.camera)) {
      if (view_state.view == card.view && view_state.gate.medium == medium) return view_state;
    }
    return {.gate = {.camera = storage::CameraName(card.camera, card.view), .medium = medium}};
  }

  void Place(const storage::FileRecord& entry) {
    const storage::FileResult& file = entry.file;
    // To be left out by --from or --to is a result too. A file that could not be read has none.
    if (file.release < storage::ThisRelease() && (entry.key.complete || !file.scanned.empty()))
      ++results_.totals.files_outdated;
    if (file.scanned.empty()) return;
    const vision::Medium medium =
        file.is_picture ? vision::Medium::kPictures : vision::Medium::kVideo;
    Camera& camera = cameras_.try_emplace(file.camera, results_.cameras.size()).first->second;
    if (camera.gates.try_emplace(medium, results_.gates.size()).second) {
      const storage::ViewRecord view_state = StationOf(entry.key, medium);
      results_.gates.push_back(view_state.gate);
      if (camera.index == results_.cameras.size())
        results_.cameras.push_back(
            {.name = file.camera, .view = view_state.picture, .zones = view_state.zones});
    }
    storage::GateResult& gate = results_.gates[camera.gates[medium]];
    gate.analysed += file.counts.analysed;
    gate.taught += std::ssize(file.log);
    gate.audit += file.counts.audit;
    for (const pipeline::Scenery& thing : file.scenery)
      pipeline::AddSceneryOnce(thing, results_.cameras[camera.index].scenery);
    if (IsPictureEvent(file)) camera.repeats.Count(file.events[0], file.log[0]);
  }

  storage::ScanStore& ledger_;
  storage::ScanResults results_;
  std::map<std::string, Camera> cameras_;
};

}  // namespace

storage::ScanResults Publish(const storage::ScanHeader& head, storage::ScanStore& store,
                             OutputFolder& folder) {
  store.Put(head);
  storage::ScanResults results;
  store.Transaction([&] {
    const Survey survey(head.scan, store);
    folder.Publish(survey.results(),
                   [&](const storage::FileVisitor& visit) { survey.ForEachFile(visit); });
    results = survey.results();
  });
  return results;
}

storage::FullResults ReadResults(const std::filesystem::path& folder) {
  storage::ScanStore store(folder);
  const Survey survey(store.Header().value().scan, store);
  storage::FullResults results{survey.results()};
  survey.ForEachFile([&](const storage::FileResult& file) { results.files.push_back(file); });
  return results;
}

}  // namespace eyelid::output
