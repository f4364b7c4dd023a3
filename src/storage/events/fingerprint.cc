#include "storage/events/fingerprint.h"

#include <sys/stat.h>

#include <algorithm>
#include <fstream>

#include "vision/detect/sha256.h"

namespace eyelid::storage {
namespace {

// With these limits any picture is read whole, and a video costs at most a second on a slow disk.
constexpr int64_t kBlockBytes = 512 << 10;
constexpr int64_t kMaxBlocks = 64;

int64_t Nanoseconds(const timespec& time) {
  // A date past 2262 wraps round, but still works as a stamp.
  return static_cast<int64_t>(static_cast<uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec);
}

}  // namespace

FileStamp StampOf(const std::filesystem::path& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return {};
  return {status.st_size, Nanoseconds(status.st_mtim), Nanoseconds(status.st_ctim)};
}

std::string FingerprintOf(const std::filesystem::path& file, int64_t bytes) {
  std::ifstream stream(file, std::ios::binary);
  std::string block(std::min(bytes, kBlockBytes), '\0');
  const int64_t blocks = std::min(kMaxBlocks, (bytes + kBlockBytes - 1) / kBlockBytes);
  vision::Sha256 digest;
  for (int64_t i = 0; i < blocks; ++i) {
    stream.seekg((bytes - std::ssize(block)) * i / std::max<int64_t>(1, blocks - 1));
    stream.read(block.data(), std::ssize(block));
    digest.Add(block);
  }
  return stream ? digest.Finish() : "";
}

}  // namespace eyelid::storage
