#include "ledger/survey.h"

#include <fmt/format.h>

#include <algorithm>

#include "events/video_events.h"
#include "report/wording.h"

namespace eyelid {
namespace {

bool IsPictureEvent(const FileResult& file) {
  return file.is_picture && !file.events.empty() && !file.log.empty();
}

// What takes all of a ledger's files to know. The ledger must not change meanwhile.
class Survey {
 public:
  Survey(const ScanHead& head, Ledger& ledger) : ledger_(ledger), results_{head} {
    ledger.ForEachEntry([&](const LedgerEntry& entry) { Place(entry); });
    for (auto& [name, camera] : cameras_)
      results_.cameras[camera.index].fixtures = camera.repeats.FindFixtures();
    ForEachFile([&](const FileResult& file) { results_.Count(file); });
    if (const int64_t outdated = results_.totals.files_outdated; outdated > 0) {
      results_.notices.push_back(fmt::format(
          "The results of {} are from an earlier release of Eyelid, which may have missed what "
          "this one finds. A scan with --rescan renews them.",
          Count(outdated, "file")));
    }
  }

  [[nodiscard]] const ScanResults& results() const { return results_; }

  void ForEachFile(const FileVisitor& visit) const {
    ledger_.ForEachEntry([&](LedgerEntry& entry) {
      FileResult& file = entry.file;
      if (file.failure.empty() && file.scanned.empty())
        return;  // None of it is between --from and --to.
      if (IsPictureEvent(file)) cameras_.at(file.camera).repeats.Flag(file.events[0], file.log[0]);
      visit(file);
    });
  }

 private:
  struct Camera {
    size_t index = 0;  // These are in the results.
    std::map<Medium, size_t> gates;
    Repeats repeats;
  };

  StationRecord StationOf(const FileCard& card, Medium medium) {
    for (const StationRecord& station : ledger_.Stations(card.camera)) {
      if (station.view == card.view && station.gate.medium == medium) return station;
    }
    return {.gate = {.camera = CameraName(card.camera, card.view), .medium = medium}};
  }

  void Place(const LedgerEntry& entry) {
    const FileResult& file = entry.file;
    // To be left out by --from or --to is a result too. A file that could not be read has none.
    if (file.release < ThisRelease() && (entry.card.complete || !file.scanned.empty()))
      ++results_.totals.files_outdated;
    if (file.scanned.empty()) return;
    const Medium medium = file.is_picture ? Medium::kPictures : Medium::kVideo;
    Camera& camera = cameras_.try_emplace(file.camera, results_.cameras.size()).first->second;
    if (camera.gates.try_emplace(medium, results_.gates.size()).second) {
      const StationRecord station = StationOf(entry.card, medium);
      results_.gates.push_back(station.gate);
      if (camera.index == results_.cameras.size())
        results_.cameras.push_back(
            {.name = file.camera, .view = station.picture, .zones = station.zones});
    }
    GateResult& gate = results_.gates[camera.gates[medium]];
    gate.analysed += file.effort.analysed;
    gate.taught += std::ssize(file.log);
    gate.audit += file.effort.audit;
    for (const Scenery& thing : file.scenery)
      ListOnce(thing, results_.cameras[camera.index].scenery);
    if (IsPictureEvent(file)) camera.repeats.Count(file.events[0], file.log[0]);
  }

  Ledger& ledger_;
  ScanResults results_;
  std::map<std::string, Camera> cameras_;
};

}  // namespace

ScanResults Publish(const LedgerHead& head, Ledger& ledger, OutputFolder& folder) {
  ledger.Put(head);
  ScanResults results;
  ledger.Together([&] {
    const Survey survey(head.scan, ledger);
    folder.Publish(survey.results(), [&](const FileVisitor& visit) { survey.ForEachFile(visit); });
    results = survey.results();
  });
  return results;
}

FullResults ReadResults(const std::filesystem::path& folder) {
  Ledger ledger(folder);
  const Survey survey(ledger.Head().value().scan, ledger);
  FullResults results{survey.results()};
  survey.ForEachFile([&](const FileResult& file) { results.files.push_back(file); });
  return results;
}

}  // namespace eyelid
