#pragma once

#include <filesystem>
#include <set>

namespace eyelid::inline base {

// Renames a file so that a power cut leaves its new name with all of its content, or else what was
// there before. On return the name is on the disk, unless a FolderSyncBatch has put that off.
// Throws std::system_error.
void RenameDurably(const std::filesystem::path& from, const std::filesystem::path& to);

// For writing many files. While it exists, this thread's renames do not each wait for their folder,
// which halves the waiting. A power cut may then lose a name, but never leaves one without content.
class FolderSyncBatch {
 public:
  FolderSyncBatch();
  FolderSyncBatch(const FolderSyncBatch&) = delete;
  FolderSyncBatch& operator=(const FolderSyncBatch&) = delete;
  ~FolderSyncBatch();  // Syncs what is left, if it can.

  // Call it before a database lists the files. Throws std::system_error.
  void Sync();

 private:
  std::set<std::filesystem::path> folders_;
  std::set<std::filesystem::path>* outer_folders_;  // Of a batch that this one is within.
};

}  // namespace eyelid::inline base
