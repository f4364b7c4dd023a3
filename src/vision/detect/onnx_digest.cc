#include "vision/detect/onnx_digest.h"

#include <onnx/onnx_pb.h>

#include <fstream>
#include <set>

#include "vision/detect/sha256.h"

namespace eyelid::vision {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// Tensors may be in initialisers, attributes, functions and nested graphs, so this visits every
// message of the model.
std::set<std::string> ExternalLocations(const onnx::ModelProto& model) {
  std::set<std::string> locations;
  for (std::vector<const Message*> pending = {&model}; !pending.empty();) {
    const Message& message = *pending.back();
    pending.pop_back();
    if (const auto* tensor = google::protobuf::DynamicCastMessage<onnx::TensorProto>(&message)) {
      for (const onnx::StringStringEntryProto& entry : tensor->external_data()) {
        if (entry.key() == "location") locations.insert(entry.value());
      }
    }
    const google::protobuf::Reflection& reflection = *message.GetReflection();
    std::vector<const FieldDescriptor*> fields;
    reflection.ListFields(message, &fields);
    for (const FieldDescriptor* field : fields) {
      if (field->cpp_type() != FieldDescriptor::CPPTYPE_MESSAGE) continue;
      if (!field->is_repeated()) {
        pending.push_back(&reflection.GetMessage(message, field));
        continue;
      }
      for (int i = 0; i < reflection.FieldSize(message, field); ++i)
        pending.push_back(&reflection.GetRepeatedMessage(message, field, i));
    }
  }
  return locations;
}

}  // namespace

std::string OnnxDigest(const std::filesystem::path& file) {
  std::string digest = FileDigest(file);
  std::ifstream stream(file, std::ios::binary);
  onnx::ModelProto model;
  // ONNX Runtime also loads a format of its own, which has no external weights.
  if (!model.ParseFromIstream(&stream)) return digest;
  for (const std::string& location : ExternalLocations(model)) {
    const std::filesystem::path weights = file.parent_path() / location;
    if (is_regular_file(weights)) digest += ' ' + FileDigest(weights);
  }
  return digest;
}

}  // namespace eyelid::vision
