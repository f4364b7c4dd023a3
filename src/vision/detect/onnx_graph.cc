#include "vision/detect/onnx_graph.h"

namespace eyelid::vision {
namespace {

// No later version has anything that we use, and old runtimes load this one.
constexpr int kIrVersion = 7;

void DeclareValue(const std::string& name, OnnxGraph::Type type, const OnnxGraph::Shape& shape,
                  onnx::ValueInfoProto& value) {
  value.set_name(name);
  auto& tensor = *value.mutable_type()->mutable_tensor_type();
  tensor.set_elem_type(type);
  for (const int64_t side : shape) {
    auto& dimension = *tensor.mutable_shape()->add_dim();
    if (side != OnnxGraph::kAnyLength) dimension.set_dim_value(side);
  }
}

void SetEntry(const std::string& key, const std::string& value,
              onnx::StringStringEntryProto& entry) {
  entry.set_key(key);
  entry.set_value(value);
}

}  // namespace

OnnxGraph::OnnxGraph(const std::string& name, int opset) {
  model_.set_ir_version(kIrVersion);
  model_.set_producer_name("eyelid");
  model_.add_opset_import()->set_version(opset);
  model_.mutable_graph()->set_name(name);
}

std::string OnnxGraph::Input(const std::string& name, Type type, const Shape& shape) {
  DeclareValue(name, type, shape, *model_.mutable_graph()->add_input());
  return name;
}

void OnnxGraph::Output(const std::string& name, Type type, const Shape& shape) {
  onnx::GraphProto& graph = *model_.mutable_graph();
  graph.mutable_node()->rbegin()->set_output(0, name);
  DeclareValue(name, type, shape, *graph.add_output());
}

void OnnxGraph::SetMetadata(const std::string& key, const std::string& value) {
  SetEntry(key, value, *model_.add_metadata_props());
}

onnx::TensorProto& OnnxGraph::AddInitialiser(Type type, const Shape& shape) {
  onnx::TensorProto& tensor = *model_.mutable_graph()->add_initializer();
  tensor.set_name("constant" + std::to_string(model_.graph().initializer_size()));
  tensor.set_data_type(type);
  for (const int64_t side : shape) tensor.add_dims(side);
  return tensor;
}

std::string OnnxGraph::ExternalConstant(const std::string& file_name, int64_t offset,
                                        const Shape& shape) {
  onnx::TensorProto& tensor = AddInitialiser(onnx::TensorProto::FLOAT, shape);
  tensor.set_data_location(onnx::TensorProto::EXTERNAL);
  SetEntry("location", file_name, *tensor.add_external_data());
  SetEntry("offset", std::to_string(offset), *tensor.add_external_data());
  return tensor.name();
}

std::string OnnxGraph::Node(const std::string& operation, const std::vector<std::string>& inputs,
                            const Attributes& attributes) {
  onnx::NodeProto& node = *model_.mutable_graph()->add_node();
  node.set_op_type(operation);
  for (const std::string& input : inputs) node.add_input(input);
  node.add_output(operation + std::to_string(model_.graph().node_size()));
  for (const auto& [name, value] : attributes) {
    onnx::AttributeProto& attribute = *node.add_attribute();
    attribute.set_name(name);
    if (const auto* number = std::get_if<int64_t>(&value)) {
      attribute.set_type(onnx::AttributeProto::INT);
      attribute.set_i(*number);
    } else {
      attribute.set_type(onnx::AttributeProto::INTS);
      for (const int64_t item : std::get<std::vector<int64_t>>(value)) attribute.add_ints(item);
    }
  }
  return node.output(0);
}

}  // namespace eyelid::vision
