#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace eyelid::storage {

// A file is unchanged while its stamp stays the same. The stamp includes the status change time
// because, unlike the write time, no program can set it.
struct FileStamp {
  int64_t bytes = 0;
  int64_t written_ns = 0;
  int64_t changed_ns = 0;

  bool operator==(const FileStamp&) const = default;
};

// Returns all zeros if there is no such file.
FileStamp StampOf(const std::filesystem::path& file);

// Returns a hash of the first `bytes` of a file. Up to 32 MB, every byte is hashed; beyond that, 32
// MB of evenly spread blocks are. Returns an empty string if they cannot be read.
std::string FingerprintOf(const std::filesystem::path& file, int64_t bytes);

}  // namespace eyelid::storage
