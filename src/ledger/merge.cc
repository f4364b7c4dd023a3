#include "ledger/merge.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "core/lists.h"
#include "core/text.h"
#include "ledger/survey.h"
#include "ledger/transfer.h"

namespace eyelid {
namespace {

namespace fs = std::filesystem;

struct MergedScan {
  fs::path folder;
  LedgerHead head;
};

std::vector<MergedScan> ReadHeads(const std::vector<fs::path>& folders) {
  std::vector<MergedScan> scans;
  for (const fs::path& given : folders) {
    const std::optional<LedgerHead> head =
        Ledger::ExistsIn(given) ? Ledger(given).Head() : std::nullopt;
    if (!head)
      throw std::invalid_argument(fmt::format(
          "{} is not the output folder of a scan by Eyelid 0.5 or later", given.string()));
    if (!scans.empty() && head->recipe != scans[0].head.recipe) {
      throw std::invalid_argument(
          fmt::format("{} and {} cannot be merged: they differ in teacher, labels, --find, "
                      "--confidence, --gate or --recall",
                      folders[0].string(), given.string()));
    }
    const fs::path folder = fs::canonical(given);
    if (std::ranges::count(scans, folder, &MergedScan::folder) == 0)
      scans.push_back({folder, *head});
  }
  // Where two have a file, that of a finished scan stands.
  std::ranges::stable_partition(
      scans, [](const MergedScan& scan) { return scan.head.scan.state == ScanState::kFinished; });
  return scans;
}

// A missing shard's cameras would otherwise read as having seen nothing.
std::string WhatIsLacking(std::span<const MergedScan> scans) {
  std::vector<std::string> sentences;
  std::map<std::pair<std::vector<std::string>, int>, std::set<int>> shards;
  for (const MergedScan& scan : scans) {
    shards[{scan.head.paths, scan.head.shard.count}].insert(scan.head.shard.index);
    if (scan.head.scan.state != ScanState::kFinished)
      sentences.push_back(fmt::format("The scan in {} has not finished.", scan.folder.string()));
  }
  for (const auto& [whole, present] : shards) {
    const int count = whole.second;
    std::vector<std::string> absent;
    for (int shard = 1; shard <= count; ++shard) {
      if (!present.contains(shard % count)) absent.push_back(fmt::format("{}/{}", shard, count));
    }
    if (!absent.empty())
      sentences.push_back(fmt::format("These shards are missing, with all their cameras: {}.",
                                      fmt::join(absent, ", ")));
  }
  return fmt::format("{}", fmt::join(sentences, " "));
}

LedgerHead JoinHeads(std::span<const MergedScan> scans, const fs::path& relative_to) {
  LedgerHead head{.scan = scans[0].head.scan, .recipe = scans[0].head.recipe};
  ScanHead& all = head.scan;
  for (const MergedScan& scan : scans.subspan(1)) {
    all += scan.head.scan;
    all.root = CommonFolder(all.root, scan.head.scan.root);
    all.files_listed += scan.head.scan.files_listed;
    all.files_earlier += scan.head.scan.files_earlier;
    // Each shard counts all that the archive has.
    if (scan.head.paths != scans[0].head.paths) all.files_ignored += scan.head.scan.files_ignored;
    for (const std::string& notice : scan.head.scan.notices) AddOnce(notice, all.notices);
  }
  all.root = RootFor(all.root, relative_to);
  all.unfinished = WhatIsLacking(scans);
  all.state = all.unfinished.empty() ? ScanState::kFinished : ScanState::kInterrupted;
  return head;
}

class Merger {
 public:
  Merger(LedgerHead& head, Ledger& ledger, OutputFolder& folder)
      : head_(head), ledger_(ledger), folder_(folder) {}

  void Add(const MergedScan& scan) {
    Ledger source(scan.folder);
    Transfer transfer(source, scan.folder, ledger_, folder_);
    std::map<std::string, std::string> cameras;
    source.ForEachEntry([&](LedgerEntry& entry) {
      FileCard& card = entry.card;
      card.name = (fs::path(scan.head.scan.root) / card.name)
                      .lexically_normal()
                      .lexically_relative(head_.scan.root);
      if (!seen_.emplace(StableHash(card.name), StableHash(card.content)).second) {
        --head_.scan.files_listed;
        return;
      }
      card.id = std::ssize(seen_);
      if (!cameras.contains(card.camera)) cameras[card.camera] = FreeName(card.camera);
      transfer.Copy(entry, cameras[card.camera]);
    });
  }

 private:
  // Two scans' cameras may share a name, and not a view or zones.
  std::string FreeName(const std::string& camera) {
    std::string name = camera;
    for (int copy = 2; !names_.insert(name).second; ++copy)
      name = fmt::format("{} ({})", camera, copy);
    return name;
  }

  LedgerHead& head_;
  Ledger& ledger_;
  OutputFolder& folder_;
  std::set<std::pair<uint64_t, uint64_t>> seen_;
  std::set<std::string> names_;
};

}  // namespace

ScanOutcome Merge(const MergeOptions& options) {
  const std::vector<MergedScan> scans = ReadHeads(options.folders);
  LedgerHead head = JoinHeads(scans, options.relative_to);
  std::set<std::string> sources;
  for (const MergedScan& scan : scans) sources.insert(scan.folder);
  OutputFolder folder(options.out.empty() ? "eyelid-merged" : options.out, options.out.empty(),
                      fmt::format("merge {}", sources));
  Ledger ledger(folder.path());
  Merger merger(head, ledger, folder);
  ledger.Together([&] {
    for (const MergedScan& scan : scans) merger.Add(scan);
  });
  return {.results = Publish(head, ledger, folder), .folder = folder.path()};
}

}  // namespace eyelid
