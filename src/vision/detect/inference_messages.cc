#include "vision/detect/inference_messages.h"

#include <fmt/ranges.h>

#include <charconv>
#include <nlohmann/json.hpp>
#include <stdexcept>

namespace eyelid::vision {
namespace {

constexpr size_t kMaxTensorRank = 8;

Tensor ReadTensorHeader(const nlohmann::json& json) {
  Tensor tensor{.name = json.at("name"), .type = json.at("datatype")};
  for (const nlohmann::json& side : json.at("shape")) {
    if (!side.is_number_integer() || tensor.shape.size() == kMaxTensorRank)
      throw std::runtime_error("a tensor's shape is not one");
    tensor.shape.push_back(side);
  }
  return tensor;
}

// Data may be flat, or nested as the shape is.
void Flatten(const nlohmann::json& data, std::vector<float>& values, size_t depth = 0) {
  if (!data.is_array() || depth > kMaxTensorRank) {
    values.push_back(data.get<float>());
    return;
  }
  for (const nlohmann::json& item : data) Flatten(item, values, depth + 1);
}

[[noreturn]] void NotOpenInference(const nlohmann::json::exception& error) {
  throw std::runtime_error(fmt::format(
      "the teacher's answer is not in Open Inference's form (JSON error {})", error.id));
}

}  // namespace

TeacherServer::Request InferRequest(std::span<const Tensor> inputs, bool binary) {
  // The JSON is written as text, since building a tree of a million numbers would take longer than
  // running the model.
  std::vector<std::string> entries;
  std::string bytes;
  for (const Tensor& input : inputs) {
    std::string content;
    if (binary) {
      bytes += input.Bytes();
      content = fmt::format(R"("parameters":{{"binary_data_size":{}}})",
                            input.values.size() * SizeOfType(input.type));
    } else {
      content = fmt::format(R"("data":[{}])", fmt::join(input.values, ","));
    }
    entries.push_back(fmt::format(R"({{"name":{},"datatype":{},"shape":{},{}}})",
                                  nlohmann::json(input.name).dump(),
                                  nlohmann::json(input.type).dump(), input.shape, content));
  }
  std::string json = fmt::format(R"({{"inputs":[{}]{}}})", fmt::join(entries, ","),
                                 binary ? R"(,"parameters":{"binary_data_output":true})" : "");
  if (!binary) return {.headers = {"Content-Type: application/json"}, .body = std::move(json)};
  return {.headers = {"Content-Type: application/octet-stream",
                      fmt::format("Inference-Header-Content-Length: {}", json.size())},
          .body = json + bytes};
}

std::vector<Tensor> ReadInferResponse(const TeacherServer::Response& response) try {
  size_t length = response.body.size();
  std::from_chars(response.json_length.data(),
                  response.json_length.data() + response.json_length.size(), length);
  std::string_view bytes = response.body;
  const auto take = [&](size_t count) {
    const std::string_view part = bytes.substr(0, count);
    bytes.remove_prefix(part.size());
    return part;
  };
  const auto root = nlohmann::json::parse(take(length));
  const nlohmann::json::json_pointer binary_size("/parameters/binary_data_size");
  std::vector<Tensor> outputs;
  for (const nlohmann::json& output : root.at("outputs")) {
    Tensor& tensor = outputs.emplace_back(ReadTensorHeader(output));
    if (output.contains(binary_size) && output[binary_size].is_number_unsigned()) {
      tensor.SetBytes(take(output[binary_size].get<size_t>()));
    } else {
      Flatten(output.at("data"), tensor.values);
      tensor.Validate();
    }
  }
  return outputs;
} catch (const nlohmann::json::exception& error) {
  NotOpenInference(error);
}

std::vector<Tensor> ReadModelInputs(std::string_view metadata) try {
  const auto root = nlohmann::json::parse(metadata);
  std::vector<Tensor> inputs;
  for (const nlohmann::json& input : root.at("inputs")) inputs.push_back(ReadTensorHeader(input));
  if (inputs.empty())
    throw std::runtime_error(
        "the server lists no inputs for that model: describe them in its settings");
  return inputs;
} catch (const nlohmann::json::exception& error) {
  NotOpenInference(error);
}

}  // namespace eyelid::vision
