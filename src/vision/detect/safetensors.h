#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace eyelid::vision {

// The float32 tensors of a .safetensors file, read one at a time. Every failure throws
// std::runtime_error, naming the file.
class SafetensorsFile {
 public:
  explicit SafetensorsFile(std::filesystem::path path);

  [[nodiscard]] bool Has(const std::string& name) const { return entries_.contains(name); }
  [[nodiscard]] const std::vector<int64_t>& Shape(const std::string& name) const;
  // `values` must have the size that the shape gives.
  void Read(const std::string& name, std::span<float> values);

 private:
  struct Entry {
    std::vector<int64_t> shape;
    int64_t offset = 0;
  };
  void ReadHeader();
  [[noreturn]] void Fail(const std::string& problem) const;

  std::filesystem::path path_;
  std::ifstream file_;
  std::map<std::string, Entry> entries_;
};

}  // namespace eyelid::vision
