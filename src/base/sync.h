#pragma once

#include <filesystem>
#include <set>

namespace eyelid::inline base {

// Renames a file so that, after a power cut, the new name holds either the whole file or what it
// held before. The name is on the disk on return, unless a FolderSyncBatch has deferred that.
// Throws std::system_error.
void RenameDurably(const std::filesystem::path& from, const std::filesystem::path& to);

// Speeds up the writing of many files. While a batch exists, this thread's renames do not each sync
// their folder, which halves the waiting. A power cut may then lose a name, but never leaves a name
// without its content.
class FolderSyncBatch {
 public:
  FolderSyncBatch();
  FolderSyncBatch(const FolderSyncBatch&) = delete;
  FolderSyncBatch& operator=(const FolderSyncBatch&) = delete;
  ~FolderSyncBatch();  // Syncs the remaining folders, ignoring errors.

  // Syncs the folders written to so far. Call it before a database lists the files. Throws
  // std::system_error.
  void Sync();

 private:
  std::set<std::filesystem::path> folders_;
  std::set<std::filesystem::path>* outer_folders_;  // The enclosing batch's folders, if any.
};

}  // namespace eyelid::inline base
