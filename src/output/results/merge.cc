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

constexpr auto kRead = storage::ScanStore::Access::kRead;

struct MergedScan {
  fs::path folder;
  storage::ScanHeader header;
};

std::vector<MergedScan> ReadHeaders(const std::vector<fs::path>& folders) {
  std::vector<MergedScan> scans;
  for (const fs::path& given : folders) {
    const std::optional<storage::ScanHeader> header =
        storage::ScanStore::ExistsIn(given) ? storage::ScanStore(given, kRead).Header()
                                            : std::nullopt;
    if (!header)
      throw std::invalid_argument(fmt::format(
          "{} is not the output folder of a scan by Eyelid 0.5 or later", given.string()));
    if (!scans.empty() && header->settings_key != scans[0].header.settings_key) {
      throw std::invalid_argument(
          fmt::format("{} and {} cannot be merged: they differ in teacher, labels, --find, "
                      "--confidence, --gate or --recall",
                      folders[0].string(), given.string()));
    }
    const fs::path folder = fs::canonical(given);
    if (std::ranges::count(scans, folder, &MergedScan::folder) == 0)
      scans.push_back({folder, *header});
  }
  return scans;
}

// Reports missing shards and unfinished scans, whose cameras would otherwise appear to have seen
// nothing.
std::string DescribeMissingScans(std::span<const MergedScan> scans) {
  std::vector<std::string> sentences;
  struct Parts {
    std::set<int> present;
    std::set<uint64_t> camera_hashes;
  };
  std::map<std::pair<std::vector<std::string>, int>, Parts> shards;
  for (const MergedScan& scan : scans) {
    Parts& parts = shards[{scan.header.paths, scan.header.shard.count}];
    parts.present.insert(scan.header.shard.index);
    parts.camera_hashes.insert(scan.header.cameras_hash);
    if (scan.header.scan.state != storage::ScanState::kFinished ||
        !scan.header.scan.unfinished.empty())
      sentences.push_back(fmt::format("The scan in {} has not finished.", scan.folder.string()));
  }
  for (const auto& [whole, parts] : shards) {
    const int count = whole.second;
    if (count > 1 && parts.camera_hashes.size() > 1)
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

storage::ScanHeader JoinHeaders(std::span<const MergedScan> scans, const fs::path& relative_to) {
  storage::ScanHeader header{.scan = scans[0].header.scan,
                             .settings_key = scans[0].header.settings_key};
  storage::ScanInfo& all = header.scan;
  std::set<std::vector<std::string>> archives = {scans[0].header.paths};
  for (const MergedScan& scan : scans.subspan(1)) {
    all += scan.header.scan;
    all.root = CommonFolder(all.root, scan.header.scan.root);
    all.files_listed += scan.header.scan.files_listed;
    all.files_earlier += scan.header.scan.files_earlier;
    // Each shard counts the ignored files of the whole archive, so shards' counts are not added.
    if (archives.insert(scan.header.paths).second)
      all.files_ignored += scan.header.scan.files_ignored;
    for (const std::string& notice : scan.header.scan.notices) AddOnce(notice, all.notices);
  }
  std::erase(all.notices, storage::kEmptyShard);
  all.root = OutputRoot(all.root, relative_to);
  all.unfinished = DescribeMissingScans(scans);
  all.state =
      all.unfinished.empty() ? storage::ScanState::kFinished : storage::ScanState::kInterrupted;
  return header;
}

// Joins the results of two scans of separate parts of one video into `file`.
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
       [](const pipeline::Scenery& scenery) { return scenery.span.start; });
  file.release = std::min(file.release, later.release);
  file.counts.analysed += later.counts.analysed;
  file.counts.audit += later.counts.audit;
  if (file.failure.empty()) file.failure = later.failure;
  for (const std::string& warning : later.warnings) AddOnce(warning, file.warnings);
}

class Merger {
 public:
  Merger(const DuplicateResolver& resolver, storage::ScanHeader& header, storage::ScanStore& store,
         OutputFolder& folder)
      : resolver_(resolver), header_(header), store_(store), folder_(folder) {}

  void Add(size_t number, const MergedScan& scan) {
    storage::ScanStore source(scan.folder, kRead);
    RecordCopier copier(source, scan.folder, store_, folder_);
    source.ForEachEntry(storage::kWholeFile, [&](storage::FileRecord& entry) {
      storage::FileKey& key = entry.key;
      const std::optional<int64_t> file = resolver_.FileOf(number, key.id);
      std::optional<storage::FileRecord> part = file ? store_.Entry(*file) : std::nullopt;
      if (!file || part) --header_.scan.files_listed;
      if (!file) return;
      key.id = *file;
      key.name = (fs::path(scan.header.scan.root) / key.name)
                     .lexically_normal()
                     .lexically_relative(header_.scan.root);
      copier.Copy(entry, NameOf(resolver_.Representative({number, key.camera})));
      store_.RenumberTakenIds(entry.file.events);
      if (part) JoinParts(std::move(part->file), entry.file);
      if (const std::string cause = resolver_.OtherFailure(*file); !cause.empty())
        AddOnce("one scan failed on it, and may have had another part to do: " + cause,
                entry.file.warnings);
      store_.Put(entry);
    });
  }

 private:
  // Returns a unique name, since two scans' cameras may share a name but differ in view or zones.
  const std::string& NameOf(const DuplicateResolver::Camera& camera) {
    const auto [named, is_new] = cameras_.try_emplace(camera, camera.name);
    for (int copy = 2; is_new && !names_.insert(named->second).second; ++copy)
      named->second = fmt::format("{} ({})", camera.name, copy);
    return named->second;
  }

  const DuplicateResolver& resolver_;
  storage::ScanHeader& header_;
  storage::ScanStore& store_;
  OutputFolder& folder_;
  std::map<DuplicateResolver::Camera, std::string> cameras_;
  std::set<std::string> names_;
};

}  // namespace

storage::ScanOutcome Merge(const MergeOptions& options) {
  const std::vector<MergedScan> scans = ReadHeaders(options.folders);
  storage::ScanHeader header = JoinHeaders(scans, options.relative_to);
  std::set<std::string> sources;
  DuplicateResolver resolver;
  for (const MergedScan& scan : scans) {
    sources.insert(scan.folder);
    storage::ScanStore source(scan.folder, kRead);
    source.Verify();
    resolver.Add(scan.header.scan.root, source);
  }
  resolver.Resolve();
  OutputFolder folder(options.out.empty() ? "eyelid-merged" : options.out, options.out.empty(),
                      fmt::format("merge {}", sources));
  storage::ScanStore store(folder.path());
  Merger merger(resolver, header, store, folder);
  store.Transaction([&] {
    store.Put(header);
    for (size_t scan = 0; scan < scans.size(); ++scan) merger.Add(scan, scans[scan]);
  });
  return {.results = Publish(header, store, folder), .folder = folder.path()};
}

}  // namespace eyelid::output
