#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace eyelid::run {

// The files of one kind in a folder, up to a limit on their bytes. Each is named by numbers, of
// which the first says how old it is. Other files there are left alone.
class DiskQueue {
 public:
  using Key = std::array<int64_t, 3>;

  // Takes in the files that are there. The folder must exist.
  DiskQueue(std::filesystem::path folder, std::string extension, uintmax_t max_bytes);

  // Removes the oldest to stay within the limit. Throws std::system_error.
  void Put(const Key& key, std::string_view bytes);
  [[nodiscard]] std::string Get(const Key& key) const;
  void Remove(Key key);
  // Throws std::system_error if a file stays.
  void Clear();

  // With their sizes.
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
