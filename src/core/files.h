#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace eyelid {

// Throws std::system_error, naming the file.
std::string ReadFile(const std::filesystem::path& path);

// For what can be fetched or made again: $XDG_CACHE_HOME/eyelid. It may not exist yet.
std::filesystem::path CacheFolder();

// For what was learned: $XDG_DATA_HOME/eyelid. It may not exist yet.
std::filesystem::path DataFolder();

// A file that appears under its name whole or not at all. Write to `path()`, then Commit().
class PendingFile {
 public:
  explicit PendingFile(std::filesystem::path destination);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  [[nodiscard]] const std::filesystem::path& path() const { return temporary_; }
  void Commit();

 private:
  std::filesystem::path destination_;
  std::filesystem::path temporary_;
};

// Replaces the file in one step. Throws std::system_error, naming it.
void WriteFile(const std::filesystem::path& path, std::string_view content);

}  // namespace eyelid
