#include "sensor/spool_folders.h"

#include <algorithm>

#include "core/files.h"
#include "core/url.h"
#include "sensor/shelf.h"

namespace eyelid {
namespace {

constexpr const char* kSpoolsFolder = "spool";

}  // namespace

std::filesystem::path SpoolFolder(const std::filesystem::path& data_dir, const std::string& hub,
                                  const std::string& camera) {
  return data_dir / kSpoolsFolder / IdOf(hub) / IdOf(camera);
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
  RemovePendingFiles(folder);
  std::filesystem::remove(folder / kOrdersFile);
  for (const char* extension : {kQuestionExtension, kReelExtension})
    Shelf(folder, extension, 0).Clear();
  if (is_empty(folder)) std::filesystem::remove(folder);
}

}  // namespace eyelid
