#include "ledger/merge.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "core/lists.h"
#include "ledger/claims.h"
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
    parts.rosters.insert(scan.head.roster);
    if (scan.head.scan.state != ScanState::kFinished || !scan.head.scan.unfinished.empty())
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
  std::erase(all.notices, kEmptyShard);
  all.root = RootFor(all.root, relative_to);
  all.unfinished = WhatIsLacking(scans);
  all.state = all.unfinished.empty() ? ScanState::kFinished : ScanState::kInterrupted;
  return head;
}

// Of two scans of separate parts of one video.
void JoinParts(FileResult later, FileResult& file) {
  if (later.scanned.at(0).start < file.scanned.at(0).start) std::swap(later, file);
  const auto join = [&](auto member, auto time_of) {
    std::ranges::move(later.*member, std::back_inserter(file.*member));
    std::ranges::stable_sort(file.*member, {}, time_of);
  };
  join(&FileResult::scanned, &Span::start);
  join(&FileResult::log, &Observation::time);
  join(&FileResult::events, [](const Event& event) { return event.span.start; });
  join(&FileResult::scenery, [](const Scenery& thing) { return thing.span.start; });
  file.release = std::min(file.release, later.release);
  file.effort.analysed += later.effort.analysed;
  file.effort.audit += later.effort.audit;
  if (file.failure.empty()) file.failure = later.failure;
  for (const std::string& warning : later.warnings) AddOnce(warning, file.warnings);
}

class Merger {
 public:
  Merger(const Claims& claims, LedgerHead& head, Ledger& ledger, OutputFolder& folder)
      : claims_(claims), head_(head), ledger_(ledger), folder_(folder) {}

  void Add(size_t number, const MergedScan& scan) {
    Ledger source(scan.folder);
    Transfer transfer(source, scan.folder, ledger_, folder_);
    source.ForEachEntry([&](LedgerEntry& entry) {
      FileCard& card = entry.card;
      const std::optional<int64_t> file = claims_.FileOf(number, card.id);
      std::optional<LedgerEntry> part = file ? ledger_.Entry(*file) : std::nullopt;
      if (!file || part) --head_.scan.files_listed;
      if (!file) return;
      card.id = *file;
      card.name = (fs::path(scan.head.scan.root) / card.name)
                      .lexically_normal()
                      .lexically_relative(head_.scan.root);
      transfer.Bring(entry, NameOf(claims_.Leader({number, card.camera})));
      if (part) JoinParts(std::move(part->file), entry.file);
      if (const std::string cause = claims_.OtherFailure(*file); !cause.empty())
        AddOnce("one scan failed on it, and may have had another part to do: " + cause,
                entry.file.warnings);
      ledger_.Put(entry);
    });
  }

 private:
  // Two scans' cameras may share a name, and not a view or zones.
  const std::string& NameOf(const Claims::Camera& camera) {
    const auto [named, is_new] = cameras_.try_emplace(camera, camera.name);
    for (int copy = 2; is_new && !names_.insert(named->second).second; ++copy)
      named->second = fmt::format("{} ({})", camera.name, copy);
    return named->second;
  }

  const Claims& claims_;
  LedgerHead& head_;
  Ledger& ledger_;
  OutputFolder& folder_;
  std::map<Claims::Camera, std::string> cameras_;
  std::set<std::string> names_;
};

}  // namespace

ScanOutcome Merge(const MergeOptions& options) {
  const std::vector<MergedScan> scans = ReadHeads(options.folders);
  LedgerHead head = JoinHeads(scans, options.relative_to);
  std::set<std::string> sources;
  Claims claims;
  for (const MergedScan& scan : scans) {
    sources.insert(scan.folder);
    Ledger source(scan.folder);
    source.Verify();
    claims.Add(scan.head.scan.root, source);
  }
  claims.Settle();
  OutputFolder folder(options.out.empty() ? "eyelid-merged" : options.out, options.out.empty(),
                      fmt::format("merge {}", sources));
  Ledger ledger(folder.path());
  Merger merger(claims, head, ledger, folder);
  ledger.Together([&] {
    for (size_t scan = 0; scan < scans.size(); ++scan) merger.Add(scan, scans[scan]);
  });
  return {.results = Publish(head, ledger, folder), .folder = folder.path()};
}

}  // namespace eyelid
