#include "run/live_camera/spool_folders.h"

#include <algorithm>

#include "base/files.h"
#include "base/url.h"
#include "run/live_camera/disk_queue.h"

namespace eyelid::run {
namespace {

constexpr const char* kSpoolsFolder = "spool";

}  // namespace

std::filesystem::path SpoolFolder(const std::filesystem::path& data_dir, const std::string& hub,
                                  const std::string& camera) {
  return data_dir / kSpoolsFolder / IdFromName(hub) / IdFromName(camera);
}

std::vector<std::filesystem::path> ListSpoolFolders(const std::filesystem::path& data_dir) {
  std::vector<std::filesystem::path> folders;
  if (!is_directory(data_dir / kSpoolsFolder)) return folders;
  for (const auto& hub : std::filesystem::directory_iterator(data_dir / kSpoolsFolder)) {
    if (!hub.is_directory()) continue;
    for (const auto& camera : std::filesystem::directory_iterator(hub)) {
      if (camera.is_directory()) folders.push_back(camera);
    }
  }
  std::ranges::sort(folders);
  return folders;
}

void EraseSpoolFolder(const std::filesystem::path& folder) {
  RemoveUncommittedFiles(folder);
  std::filesystem::remove(folder / kGateFile);
  for (const char* extension : {kRequestExtension, kSegmentExtension})
    DiskQueue(folder, extension, 0).Clear();
  if (is_empty(folder)) std::filesystem::remove(folder);
}

}  // namespace eyelid::run
