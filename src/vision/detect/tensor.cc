#include "vision/detect/tensor.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <stdexcept>

namespace eyelid::vision {
namespace {

static_assert(std::endian::native == std::endian::little);

// Calls `use` with a value of that type.
template <typename Use>
auto WithType(const std::string& type, Use use) {
  if (type == "FP32") return use(float{});
  if (type == "FP16") return use(_Float16{});
  if (type == "FP64") return use(double{});
  if (type == "UINT8" || type == "BOOL") return use(uint8_t{});
  if (type == "INT32") return use(int32_t{});
  if (type == "INT64") return use(int64_t{});
  throw std::runtime_error(fmt::format("tensors of type {:.20?} are not supported", type));
}

}  // namespace

size_t SizeOfType(const std::string& type) {
  return WithType(type, [](auto value) { return sizeof(value); });
}

std::string Tensor::Describe() const { return fmt::format("{:.60} {:.20} {}", name, type, shape); }

void Tensor::Validate() const {
  double count = 1;
  for (const int64_t side : shape) count *= side < 0 ? NAN : static_cast<double>(side);
  if (count != static_cast<double>(values.size()))
    throw std::runtime_error(fmt::format("{} came with {} values", Describe(), values.size()));
}

std::string Tensor::Bytes() const {
  return WithType(type, [&]<typename Value>(Value /*tag*/) {
    std::vector<Value> typed(values.size());
    std::ranges::transform(values, typed.begin(),
                           [](float value) { return static_cast<Value>(value); });
    return std::string(reinterpret_cast<const char*>(typed.data()), typed.size() * sizeof(Value));
  });
}

void Tensor::SetBytes(std::string_view bytes) {
  WithType(type, [&]<typename Value>(Value typed) {
    values.resize(bytes.size() / sizeof(Value));
    for (size_t i = 0; i < values.size(); ++i) {
      std::memcpy(&typed, &bytes[i * sizeof(Value)], sizeof(Value));
      values[i] = static_cast<float>(typed);
    }
  });
  Validate();
}

}  // namespace eyelid::vision
