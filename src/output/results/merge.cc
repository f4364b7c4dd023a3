#include "output/results/merge.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "base/lists.h"
#include "output/results/duplicate_resolver.h"
#include "output/results/publish.h"
#include "output/results/record_copier.h"

namespace eyelid::output {
namespace {

namespace fs = std::filesystem;

struct MergedScan {
  fs::path folder;
  storage::ScanHeader head;
};

std::vector<MergedScan> ReadHeads(const std::vector<fs::path>& folders) {
  std::vector<MergedScan> scans;
  for (const fs::path& given : folders) {
    const std::optional<storage::ScanHeader> head =
        storage::ScanStore::ExistsIn(given) ? storage::ScanStore(given).Header() : std::nullopt;
    if (!head)
      throw std::invalid_argument(fmt::format(
          "{} is not the output folder of a scan by Eyelid 0.5 or later", given.string()));
    if (!scans.empty() && head->settings_key != scans[0].head.settings_key) {
      throw std::invalid_argument(
          fmt::format("{} and {} cannot be merged: they differ in teacher, labels, --find, "
                      "--confidence, --gate or --recall",
                      folders[0].string(), given.string()));
    }
    const fs::path folder = fs::canonical(given);
    if (std::ranges::count(scans, folder, &MergedScan::folder) == 0)
      scans.push_back({folder, *head});
  }
  return scans;
}

// A missing shard's cameras would otherwise read as having seen nothing.
std::string WhatIsLacking(std::span<const MergedScan> scans) {
  std::vector<std::string> sentences;
  struct Parts {
    std::set<int> present;
    std::set<uint64_t> rosters;
  };
  std::map<std::pair<std::vector<std::string>, int>, Parts> shards;
  for (const MergedScan& scan : scans) {
    Parts& parts = shards[{scan.head.paths, scan.head.shard.count}];
    parts.present.insert(scan.head.shard.index);
    parts.rosters.insert(scan.head.cameras_hash);
    if (scan.head.scan.state != storage::ScanState::kFinished || !scan.head.scan.unfinished.empty())
      sentences.push_back(fmt::format("The scan in {} has not finished.", scan.folder.string()));
  }
  for (const auto& [whole, parts] : shards) {
    const int count = whole.second;
    if (count > 1 && parts.rosters.size() > 1)
      sentences.emplace_back(
          "The archive's cameras changed between the shards' runs, so some may be in none, or in "
          "two. Run each shard again.");
    std::vector<std::string> absent;
    for (int shard = 1; shard <= count; ++shard) {
      if (!parts.present.contains(shard % count))
        absent.push_back(fmt::format("{}/{}", shard, count));
    }
    if (!absent.empty())
      sentences.push_back(fmt::format("These shards are missing, with all their cameras: {}.",
                                      fmt::join(absent, ", ")));
  }
  return fmt::format("{}", fmt::join(sentences, " "));
}

storage::ScanHeader JoinHeads(std::span<const MergedScan> scans, const fs::path& relative_to) {
  storage::ScanHeader head{.scan = scans[0].head.scan, .settings_key = scans[0].head.settings_key};
  storage::ScanInfo& all = head.scan;
  for (const MergedScan& scan : scans.subspan(1)) {
    all += scan.head.scan;
    all.root = CommonFolder(all.root, scan.head.scan.root);
    all.files_listed += scan.head.scan.files_listed;
    all.files_earlier += scan.head.scan.files_earlier;
    // Each shard counts all that the archive has.
    if (scan.head.paths != scans[0].head.paths) all.files_ignored += scan.head.scan.files_ignored;
    for (const std::string& notice : scan.head.scan.notices) AddOnce(notice, all.notices);
  }
  std::erase(all.notices, storage::kEmptyShard);
  all.root = RootFor(all.root, relative_to);
  all.unfinished = WhatIsLacking(scans);
  all.state =
      all.unfinished.empty() ? storage::ScanState::kFinished : storage::ScanState::kInterrupted;
  return head;
}

// Of two scans of separate parts of one video.
void JoinParts(storage::FileResult later, storage::FileResult& file) {
  if (later.scanned.at(0).start < file.scanned.at(0).start) std::swap(later, file);
  const auto join = [&](auto member, auto time_of) {
    std::ranges::move(later.*member, std::back_inserter(file.*member));
    std::ranges::stable_sort(file.*member, {}, time_of);
  };
  join(&storage::FileResult::scanned, &TimeSpan::start);
  join(&storage::FileResult::log, &pipeline::Observation::time);
  join(&storage::FileResult::events, [](const pipeline::Event& event) { return event.span.start; });
  join(&storage::FileResult::scenery,
       [](const pipeline::Scenery& thing) { return thing.span.start; });
  file.release = std::min(file.release, later.release);
  file.counts.analysed += later.counts.analysed;
  file.counts.audit += later.counts.audit;
  if (file.failure.empty()) file.failure = later.failure;
  for (const std::string& warning : later.warnings) AddOnce(warning, file.warnings);
}

class Merger {
 public:
  Merger(const DuplicateResolver& claims, storage::ScanHeader& head, storage::ScanStore& store,
         OutputFolder& folder)
      : claims_(claims), head_(head), ledger_(store), folder_(folder) {}

  void Add(size_t number, const MergedScan& scan) {
    storage::ScanStore source(scan.folder);
    RecordCopier transfer(source, scan.folder, ledger_, folder_);
    source.ForEachEntry([&](storage::FileRecord& entry) {
      storage::FileKey& card = entry.key;
      const std::optional<int64_t> file = claims_.FileOf(number, card.id);
      std::optional<storage::FileRecord> part = file ? ledger_.Entry(*file) : std::nullopt;
      if (!file || part) --head_.scan.files_listed;
      if (!file) return;
      card.id = *file;
      card.name = (fs::path(scan.head.scan.root) / card.name)
                      .lexically_normal()
                      .lexically_relative(head_.scan.root);
      transfer.Copy(entry, NameOf(claims_.Representative({number, card.camera})));
      if (part) JoinParts(std::move(part->file), entry.file);
      if (const std::string cause = claims_.OtherFailure(*file); !cause.empty())
        AddOnce("one scan failed on it, and may have had another part to do: " + cause,
                entry.file.warnings);
      ledger_.Put(entry);
    });
  }

 private:
  // Two scans' cameras may share a name, and not a view or zones.
  const std::string& NameOf(const DuplicateResolver::Camera& camera) {
    const auto [named, is_new] = cameras_.try_emplace(camera, camera.name);
    for (int copy = 2; is_new && !names_.insert(named->second).second; ++copy)
      named->second = fmt::format("{} ({})", camera.name, copy);
    return named->second;
  }

  const DuplicateResolver& claims_;
  storage::ScanHeader& head_;
  storage::ScanStore& ledger_;
  OutputFolder& folder_;
  std::map<DuplicateResolver::Camera, std::string> cameras_;
  std::set<std::string> names_;
};

}  // namespace

storage::ScanOutcome Merge(const MergeOptions& options) {
  const std::vector<MergedScan> scans = ReadHeads(options.folders);
  storage::ScanHeader head = JoinHeads(scans, options.relative_to);
  std::set<std::string> sources;
  DuplicateResolver claims;
  for (const MergedScan& scan : scans) {
    sources.insert(scan.folder);
    storage::ScanStore source(scan.folder);
    source.Verify();
    claims.Add(scan.head.scan.root, source);
  }
  claims.Resolve();
  OutputFolder folder(options.out.empty() ? "eyelid-merged" : options.out, options.out.empty(),
                      fmt::format("merge {}", sources));
  storage::ScanStore store(folder.path());
  Merger merger(claims, head, store, folder);
  store.Transaction([&] {
    for (size_t scan = 0; scan < scans.size(); ++scan) merger.Add(scan, scans[scan]);
  });
  return {.results = Publish(head, store, folder), .folder = folder.path()};
}

}  // namespace eyelid::output
