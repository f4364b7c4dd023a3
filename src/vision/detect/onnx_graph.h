#pragma once

// Builds ONNX models. This header is slow to compile, so include it from .cc files only.

#include <onnx/onnx_pb.h>

#include <map>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace eyelid::vision {

// A model under construction. Values are known by name, and each method that adds one returns it.
class OnnxGraph {
 public:
  using Type = onnx::TensorProto::DataType;
  using Shape = std::vector<int64_t>;
  using Attributes = std::map<std::string, std::variant<int64_t, std::vector<int64_t>>>;

  // Stands in the shape of an input for a side that may have any length.
  static constexpr int64_t kAnyLength = -1;

  OnnxGraph(const std::string& name, int opset);

  std::string Input(const std::string& name, Type type, const Shape& shape);
  // Makes the value of the node that was added last an output of the model.
  void Output(const std::string& name, Type type, const Shape& shape);
  void SetMetadata(const std::string& key, const std::string& value);

  template <typename Value>
  std::string Constant(Type type, const std::vector<Value>& values, const Shape& shape) {
    onnx::TensorProto& tensor = AddInitialiser(type, shape);
    tensor.set_raw_data(values.data(), values.size() * sizeof(Value));
    return tensor.name();
  }
  std::string Float(float value) {
    return Constant(onnx::TensorProto::FLOAT, std::vector{value}, {});
  }
  std::string Byte(uint8_t value) {
    return Constant(onnx::TensorProto::UINT8, std::vector{value}, {});
  }
  // A float32 constant that the runtime reads from a file, starting `offset` bytes into it.
  std::string ExternalConstant(const std::string& file_name, int64_t offset, const Shape& shape);

  std::string Node(const std::string& operation, const std::vector<std::string>& inputs,
                   const Attributes& attributes = {});

  [[nodiscard]] std::string Serialise() const { return model_.SerializeAsString(); }

 private:
  onnx::TensorProto& AddInitialiser(Type type, const Shape& shape);

  onnx::ModelProto model_;
};

}  // namespace eyelid::vision
