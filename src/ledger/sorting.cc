#include "ledger/sorting.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "core/files.h"
#include "report/wording.h"

namespace eyelid {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLongestFolderName = 100;

std::vector<std::string> FoldersFor(const FileResult& picture, std::span<const Label> labels) {
  if (!picture.failure.empty()) return {"failed"};
  if (picture.Skipped()) return {"skipped"};
  if (picture.events.empty()) return {"empty"};
  if (picture.events[0].possible) return {"possible"};
  std::vector<std::string> folders;
  for (const int label : picture.events[0].labels) {
    std::string& name = folders.emplace_back(labels[label].name.substr(0, kLongestFolderName));
    std::ranges::replace(name, '/', '_');
    if (name.empty() || name.starts_with('.') || name == "empty") name.insert(0, "_");
  }
  return folders;
}

void PlaceIn(const fs::path& folder, const fs::path& original, const FileCard& card, bool link) {
  fs::path wanted = folder;
  for (const fs::path& part : fs::path(card.name).relative_path()) {
    if (part != "..") wanted /= part;
  }
  fs::path path = wanted;
  for (int copy = 2; fs::exists(fs::symlink_status(path)); ++copy) {
    if (StampOf(path).bytes == card.stamp.bytes &&
        FingerprintOf(path, card.stamp.bytes) == card.content)
      return;
    path.replace_filename(
        fmt::format("{}-{}{}", wanted.stem().string(), copy, wanted.extension().string()));
  }
  fs::create_directories(path.parent_path());
  if (link) {
    fs::create_symlink(original, path);
    return;
  }
  PendingFile pending(path);
  fs::copy_file(original, pending.path());
  fs::last_write_time(pending.path(), fs::last_write_time(original));
  pending.Commit();
}

}  // namespace

void Sorting::Validate() const {
  if (folder.empty() && links)
    throw std::invalid_argument("--sort-links needs a folder, as --sort DIR");
  if (folder.empty() || !fs::exists(folder) ||
      (fs::is_directory(folder) && (fs::is_empty(folder) || fs::exists(folder / kMarker))))
    return;
  throw std::invalid_argument(fmt::format(
      "--sort is {}, which holds other things. Choose a new or empty folder", folder.string()));
}

std::string Sorting::Sort(const ScanHead& scan, Ledger& ledger,
                          const std::function<bool()>& should_stop) const {
  fs::create_directories(folder);
  std::ofstream(folder / kMarker).close();
  int64_t sorted = 0;
  int64_t left = 0;
  std::string cause;
  ledger.ForEachEntry([&](const LedgerEntry& entry) {
    if (!entry.file.is_picture || (entry.file.scanned.empty() && entry.file.failure.empty()))
      return;
    try {
      if (should_stop()) throw std::runtime_error("it was stopped");
      const fs::path original = (fs::path(scan.root) / entry.card.name).lexically_normal();
      if (StampOf(original).bytes != entry.card.stamp.bytes)
        throw std::runtime_error(entry.card.name + " is gone or has changed");
      for (const std::string& name : FoldersFor(entry.file, scan.labels))
        PlaceIn(folder / name, original, entry.card, links);
      ++sorted;
    } catch (const std::runtime_error& error) {
      if (left++ == 0) cause = error.what();
    }
  });
  const std::string done = fmt::format("Sorted {} into {}, as {}.", Count(sorted, "picture"),
                                       folder.string(), links ? "links" : "copies");
  return left == 0 ? done : fmt::format("{} {} could not be: {}.", done, left, cause);
}

}  // namespace eyelid
