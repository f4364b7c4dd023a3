#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace eyelid::inline base {

// Throws std::runtime_error, naming the file, as it does at once for one over `most_bytes`.
std::string ReadFile(const std::filesystem::path& path, uintmax_t max_bytes = UINTMAX_MAX);

// The deepest folder that holds both.
std::filesystem::path CommonFolder(const std::filesystem::path& a, const std::filesystem::path& b);
// The root for the paths that are written: `relative_to`, or `own` if that is empty. Throws
// std::invalid_argument unless it holds `own`.
std::filesystem::path RootFor(const std::filesystem::path& own,
                              const std::filesystem::path& relative_to);

// For what can be fetched or made again: $XDG_CACHE_HOME/eyelid. It may not exist yet.
std::filesystem::path CacheFolder();

// For what was learned: $XDG_DATA_HOME/eyelid. It may not exist yet.
std::filesystem::path DataFolder();

// Makes it and its parents. Those that are new are for this user alone, since they hold footage.
void MakePrivateFolder(const std::filesystem::path& folder);

// Makes a private folder, and keeps other programs of ours out of it.
class FolderLock {
 public:
  // Throws std::runtime_error, with `advice` if it is taken.
  FolderLock(std::filesystem::path folder, std::string_view advice);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  int descriptor_ = -1;
};

// Removes what a PendingFile leaves in a folder when its program is killed. Nothing else may be
// writing there.
void RemoveUncommittedFiles(const std::filesystem::path& folder);

// A file that appears under its name whole or not at all. Write to `path()`, then Commit().
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path destination);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  [[nodiscard]] const std::filesystem::path& path() const { return temporary_; }
  void Commit();

 private:
  std::filesystem::path destination_;
  std::filesystem::path temporary_;
};

// Replaces the file in one step. Throws std::system_error, naming it.
void WriteFile(const std::filesystem::path& path, std::string_view content);

}  // namespace eyelid::inline base
