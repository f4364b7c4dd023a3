#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace eyelid::vision {

// Where the float32 tensors of a .safetensors file are. Every failure throws std::runtime_error,
// naming the file.
class SafetensorsFile {
 public:
  explicit SafetensorsFile(std::filesystem::path path);

  [[nodiscard]] bool Has(const std::string& name) const { return entries_.contains(name); }
  [[nodiscard]] const std::vector<int64_t>& Shape(const std::string& name) const {
    return Find(name).shape;
  }
  // The number of bytes in the file before its values.
  [[nodiscard]] int64_t Offset(const std::string& name) const { return Find(name).offset; }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  struct Entry {
    std::vector<int64_t> shape;
    int64_t offset = 0;
  };
  void ReadHeader();
  [[nodiscard]] const Entry& Find(const std::string& name) const;
  [[noreturn]] void Fail(const std::string& problem) const;

  std::filesystem::path path_;

  std::map<std::string, Entry> entries_;
};

}  // namespace eyelid::vision
