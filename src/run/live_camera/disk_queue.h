#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace eyelid::run {

// Manages the files with one extension in a folder, up to a limit on their total size. Each file is
// named by its key, whose first number orders the files by age. Other files are left alone.
class DiskQueue {
 public:
  using Key = std::array<int64_t, 3>;

  // Adopts the matching files that are already in the folder, which must exist.
  DiskQueue(std::filesystem::path folder, std::string extension, uintmax_t max_bytes);

  // Removes the oldest files to stay within the limit. Throws std::system_error.
  void Put(const Key& key, std::string_view bytes);
  [[nodiscard]] std::string Get(const Key& key) const;
  void Remove(Key key);
  // Throws std::system_error if a file cannot be removed.
  void Clear();

  // Maps each file's key to its size in bytes.
  [[nodiscard]] const std::map<Key, uintmax_t>& files() const { return files_; }

 private:
  [[nodiscard]] std::filesystem::path PathOf(const Key& key) const;

  std::filesystem::path folder_;
  std::string extension_;
  uintmax_t max_bytes_;
  std::map<Key, uintmax_t> files_;
  uintmax_t bytes_ = 0;
};

}  // namespace eyelid::run
