#include "output/results/picture_sorter.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "base/files.h"
#include "base/sync.h"
#include "base/text.h"
#include "output/report/wording.h"
#include "video/media/file_kinds.h"

namespace eyelid::output {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxFolderNameLength = 100;
// The first three folders are provisional: a later run may find something in their pictures.
constexpr std::array<std::string_view, 5> kOwnFolders = {"failed", "skipped", "empty", "other",
                                                         "possible"};
constexpr size_t kProvisionalFolders = 3;

std::string MarkerTextOf(const std::string& settings_key) {
  return fmt::format("1 {:x}\n", StableHash(settings_key));
}

std::vector<std::string> FoldersFor(const storage::FileResult& picture,
                                    const storage::ScanInfo& scan) {
  if (!picture.failure.empty()) return {"failed"};
  if (picture.log.empty()) return {"skipped"};
  if (picture.events.empty()) {
    // People delete what is called empty, so it must hold nothing that the teacher was sure of.
    const bool other =
        std::ranges::any_of(picture.log[0].findings,
                            [&](const vision::Finding& finding) { return scan.IsSure(finding); });
    return {other ? "other" : "empty"};
  }
  if (picture.events[0].possible) return {"possible"};
  std::vector<std::string> folders;
  for (const std::string& label : picture.events[0].labels) {
    std::string& name = folders.emplace_back(label.substr(0, kMaxFolderNameLength));
    std::ranges::replace(name, '/', '_');
    if (name.empty() || name.starts_with('.') || std::ranges::count(kOwnFolders, name) > 0)
      name.insert(0, "_");
  }
  return folders;
}

// Returns the picture's path in this folder if it is already there, or else a free path for it.
fs::path DestinationOf(const fs::path& folder, const storage::FileKey& key) {
  fs::path wanted = folder;
  for (const fs::path& part : fs::path(key.name).relative_path()) {
    if (part != "..") wanted /= part;
  }
  fs::path path = wanted;
  for (int copy = 2; fs::exists(fs::symlink_status(path)); ++copy) {
    if (storage::StampOf(path).bytes == key.stamp.bytes &&
        storage::FingerprintOf(path, key.stamp.bytes) == key.fingerprint)
      break;
    path.replace_filename(
        fmt::format("{}-{}{}", wanted.stem().string(), copy, wanted.extension().string()));
  }
  return path;
}

void CopyOrLink(const fs::path& path, const fs::path& original, bool link) {
  if (fs::exists(path)) return;
  fs::create_directories(path.parent_path());
  if (link) {
    fs::create_symlink(original, path);
    return;
  }
  AtomicFile pending(path);
  fs::copy_file(original, pending.path());
  fs::last_write_time(pending.path(), fs::last_write_time(original));
  pending.Commit();
}

void SortOne(const storage::FileRecord& entry, const storage::ScanInfo& scan,
             const PictureSorter& sorter) {
  const fs::path original = (fs::path(scan.root) / entry.key.name).lexically_normal();
  const std::vector<std::string> names = FoldersFor(entry.file, scan);
  const bool intact = storage::StampOf(original).bytes == entry.key.stamp.bytes;
  for (const std::string& name : names) {
    const fs::path destination = DestinationOf(sorter.folder / name, entry.key);
    if (!intact && !fs::exists(destination))
      throw std::runtime_error(entry.key.name + " is gone or has changed");
    CopyOrLink(destination, original, sorter.links);
  }
  for (const std::string_view former : std::span(kOwnFolders).first(kProvisionalFolders)) {
    if (former != names.at(0)) fs::remove(DestinationOf(sorter.folder / former, entry.key));
  }
}

}  // namespace

void PictureSorter::Validate() const {
  if (folder.empty() && links)
    throw std::invalid_argument("--sort-links needs a folder, as --sort DIR");
  if (folder.empty() || !fs::exists(folder) ||
      (fs::is_directory(folder) && (fs::is_empty(folder) || fs::exists(folder / kMarker))))
    return;
  throw std::invalid_argument(fmt::format(
      "--sort is {}, which holds other things. Choose a new or empty folder", folder.string()));
}

void PictureSorter::RequireSame(const std::string& settings_key) const {
  // Another shard may have made the marker, and not yet filled it.
  const std::string mark =
      !folder.empty() && fs::exists(folder / kMarker) ? ReadFile(folder / kMarker) : "";
  if (mark.empty() || mark == MarkerTextOf(settings_key)) return;
  throw std::invalid_argument(
      fmt::format("--sort is {}, which was sorted with another teacher, --find, --confidence, "
                  "--gate or --recall. Choose a new or empty folder",
                  folder.string()));
}

storage::SortOutcome PictureSorter::Sort(storage::ScanStore& store,
                                         const std::function<bool()>& should_stop) const {
  const storage::ScanHeader header = store.Header().value();
  const storage::ScanInfo& scan = header.scan;
  fs::create_directories(folder);
  std::ofstream(folder / kMarker) << MarkerTextOf(header.settings_key);
  const FolderSyncBatch folder_syncs;
  int64_t sorted = 0;
  int64_t left = 0;
  std::string cause;
  store.ForEachEntry(storage::kWholeFile, [&](const storage::FileRecord& entry) {
    const storage::FileResult& file = entry.file;
    const bool unread = file.scanned.empty();
    if (unread && file.failure.empty()) return;  // The file is outside --from and --to.
    if (!file.is_picture && !(unread && video::IsNamedLikeAPicture(entry.key.name))) return;
    try {
      if (should_stop()) throw std::runtime_error("it was stopped");
      SortOne(entry, scan, *this);
      ++sorted;
    } catch (const std::runtime_error& error) {
      if (left++ == 0) cause = error.what();
    }
  });
  const std::string done = fmt::format("Sorted {} into {}, as {}.", Count(sorted, "picture"),
                                       folder.string(), links ? "links" : "copies");
  return {left == 0 ? done : fmt::format("{} {} could not be: {}.", done, left, cause), left};
}

}  // namespace eyelid::output
