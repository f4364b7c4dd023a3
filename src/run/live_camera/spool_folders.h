#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace eyelid::run {

// A camera has a spool folder, inside the data folder, for each hub that it has worked with. These
// constants name the files in it.
inline constexpr const char* kGateFile = "orders";  // The last gate update, with its views.
inline constexpr const char* kRequestExtension = "question";
inline constexpr const char* kSegmentExtension = "reel";

std::filesystem::path SpoolFolder(const std::filesystem::path& data_dir, const std::string& hub,
                                  const std::string& camera);
// Lists the spool folders for all hubs. Each is named by its camera's id.
std::vector<std::filesystem::path> ListSpoolFolders(const std::filesystem::path& data_dir);
// Removes a camera's files, and the folder if it holds no others. The caller must have it locked.
void EraseSpoolFolder(const std::filesystem::path& folder);

}  // namespace eyelid::run
