#include "run/live_camera/disk_queue.h"

#include <fmt/ranges.h>

#include <sstream>

#include "base/files.h"

namespace eyelid::run {

DiskQueue::DiskQueue(std::filesystem::path folder, std::string extension, uintmax_t max_bytes)
    : folder_(std::move(folder)), extension_(std::move(extension)), max_bytes_(max_bytes) {
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    Key key{};
    std::istringstream name(entry.path().filename());
    for (int64_t& number : key) (name >> number).ignore();
    if (entry.path() != PathOf(key) || !entry.is_regular_file()) continue;
    bytes_ += files_[key] = entry.file_size();
  }
}

std::filesystem::path DiskQueue::PathOf(const Key& key) const {
  return folder_ / fmt::format("{}.{}", fmt::join(key, "-"), extension_);
}

void DiskQueue::Put(const Key& key, std::string_view bytes) {
  Remove(key);
  WriteFile(PathOf(key), bytes);
  while (!files_.empty() && bytes_ + bytes.size() > max_bytes_) Remove(files_.begin()->first);
  bytes_ += files_[key] = bytes.size();
}

std::string DiskQueue::Get(const Key& key) const { return ReadFile(PathOf(key)); }

void DiskQueue::Remove(Key key) {
  const auto file = files_.extract(key);
  if (!file) return;
  bytes_ -= file.mapped();
  std::error_code ignored;
  std::filesystem::remove(PathOf(key), ignored);
}

void DiskQueue::Clear() {
  for (const auto& [key, size] : files_) std::filesystem::remove(PathOf(key));
  files_.clear();
  bytes_ = 0;
}

}  // namespace eyelid::run
