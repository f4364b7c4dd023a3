#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace eyelid::storage {

// While this stays the same, so does a file. Unlike the time of its last write, that of its last
// change cannot be set.
struct FileStamp {
  int64_t bytes = 0;
  int64_t written_ns = 0;
  int64_t changed_ns = 0;

  bool operator==(const FileStamp&) const = default;
};

// All zeros if there is no such file.
FileStamp StampOf(const std::filesystem::path& file);

// Of the first `bytes` of a file: of all of them up to 32 MB, and otherwise of as many, spread
// evenly. Empty if they cannot be read.
std::string FingerprintOf(const std::filesystem::path& file, int64_t bytes);

}  // namespace eyelid::storage
