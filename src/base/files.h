#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace eyelid::inline base {

// Throws std::runtime_error, naming the file, if it cannot be read. A file over `max_bytes` is
// rejected without being read.
std::string ReadFile(const std::filesystem::path& path, uintmax_t max_bytes = UINTMAX_MAX);

// Returns the deepest folder that contains both paths.
std::filesystem::path CommonFolder(const std::filesystem::path& a, const std::filesystem::path& b);
// Returns the folder that output paths are relative to: `relative_to`, or `default_root` if that is
// empty. Throws std::invalid_argument unless `relative_to` contains `default_root`.
std::filesystem::path OutputRoot(const std::filesystem::path& default_root,
                                 const std::filesystem::path& relative_to);

// Returns $XDG_CACHE_HOME/eyelid, which holds files that can be fetched or built again. It may not
// exist yet.
std::filesystem::path CacheFolder();

// Returns $XDG_DATA_HOME/eyelid, which holds what has been learned. It may not exist yet.
std::filesystem::path DataFolder();

// Creates a folder and its parents. Only this user can open the new ones, since they hold footage.
void MakePrivateFolder(const std::filesystem::path& folder);

// Creates a private folder and locks it against other Eyelid processes.
class FolderLock {
 public:
  // Throws std::runtime_error. If the folder is already locked, the message includes `advice`.
  FolderLock(std::filesystem::path folder, std::string_view advice);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  int descriptor_ = -1;
};

// Removes the temporary files that AtomicFile leaves in a folder when its process is killed.
// Nothing else may be writing to the folder.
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

// Replaces the file atomically. Throws std::system_error, naming the file.
void WriteFile(const std::filesystem::path& path, std::string_view content);

}  // namespace eyelid::inline base
