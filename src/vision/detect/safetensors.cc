#include "vision/detect/safetensors.h"

#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <stdexcept>

namespace eyelid::vision {

SafetensorsFile::SafetensorsFile(std::filesystem::path path) : path_(std::move(path)) {
  try {
    ReadHeader();
  } catch (const nlohmann::json::exception&) {
    Fail("its header is damaged");
  }
}

// The file is the header's length in eight bytes, the header in JSON, and then the tensors.
void SafetensorsFile::ReadHeader() {
  std::ifstream file(path_, std::ios::binary);
  if (!file) Fail("it cannot be opened");
  const auto file_bytes = static_cast<int64_t>(std::filesystem::file_size(path_));
  int64_t header_bytes = 0;
  file.read(reinterpret_cast<char*>(&header_bytes), sizeof(header_bytes));
  if (!file || header_bytes < 0 || header_bytes > file_bytes) Fail("it is not a safetensors file");
  std::string text(header_bytes, '\0');
  file.read(text.data(), header_bytes);
  const int64_t start = header_bytes + static_cast<int64_t>(sizeof(header_bytes));

  const auto header = nlohmann::json::parse(text);
  for (const auto& [name, tensor] : header.items()) {
    if (name == "__metadata__" || tensor.at("dtype") != "F32") continue;
    const auto whole = [&](const nlohmann::json& number) {
      if (!number.is_number_unsigned() || number > file_bytes) Fail("it is damaged or cut short");
      return number.get<int64_t>();
    };
    Entry entry{.offset = start + whole(tensor.at("data_offsets").at(0))};
    double bytes = sizeof(float);
    for (const auto& side : tensor.at("shape")) {
      entry.shape.push_back(whole(side));
      bytes *= static_cast<double>(entry.shape.back());
    }
    if (bytes == 0 || bytes > static_cast<double>(file_bytes - entry.offset)) {
      Fail("it is damaged or cut short");
    }
    entries_[name] = std::move(entry);
  }
}

const SafetensorsFile::Entry& SafetensorsFile::Find(const std::string& name) const {
  if (!Has(name)) Fail(fmt::format("it has no float32 tensor \"{}\"", name));
  return entries_.at(name);
}

void SafetensorsFile::Fail(const std::string& problem) const {
  throw std::runtime_error(fmt::format("cannot use {}: {}", path_.string(), problem));
}

}  // namespace eyelid::vision
