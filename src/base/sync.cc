#include "base/sync.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <tuple>
#include <utility>

namespace eyelid::inline base {
namespace {

// The folders that this thread's FolderSyncBatch has yet to sync, or null if it has no batch.
thread_local std::set<std::filesystem::path>* batched_folders = nullptr;

// Waits until a file's content, or a folder's names, are on the disk. Returns any error.
std::error_code SyncToDisk(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const int error = descriptor < 0 || fsync(descriptor) != 0 ? errno : 0;
  if (descriptor >= 0) close(descriptor);
  // Some network file systems cannot sync, and a drop folder can be written but not opened.
  return {error == EINVAL || error == EACCES ? 0 : error, std::generic_category()};
}

void RequireSynced(const std::filesystem::path& path, const std::filesystem::path& shown) {
  if (const std::error_code error = SyncToDisk(path))
    throw std::system_error(error, "cannot write " + shown.string());
}

}  // namespace

void RenameDurably(const std::filesystem::path& from, const std::filesystem::path& to) {
  RequireSynced(from, to);
  std::filesystem::rename(from, to);
  const std::filesystem::path folder = absolute(to).parent_path();
  if (batched_folders != nullptr) {
    batched_folders->insert(folder);
  } else {
    RequireSynced(folder, to);
  }
}

FolderSyncBatch::FolderSyncBatch() : outer_folders_(std::exchange(batched_folders, &folders_)) {}

FolderSyncBatch::~FolderSyncBatch() {
  batched_folders = outer_folders_;
  for (const std::filesystem::path& folder : folders_) std::ignore = SyncToDisk(folder);
}

void FolderSyncBatch::Sync() {
  for (const std::filesystem::path& folder : folders_) RequireSynced(folder, folder);
  folders_.clear();
}

}  // namespace eyelid::inline base
