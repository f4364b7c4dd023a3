#include "storage/gates/onnx_export.h"

#include <onnx/onnx_pb.h>

#include <nlohmann/json.hpp>
#include <numeric>
#include <span>

namespace eyelid::storage {
namespace {

using onnx::TensorProto;

// The oldest with an integer Clip, so that old runtimes load it.
constexpr int kOpset = 13;
constexpr int kIrVersion = 7;

class GraphWriter {
 public:
  explicit GraphWriter(onnx::GraphProto& graph) : graph_(&graph) {}

  template <typename Value>
  std::string Constant(TensorProto::DataType type, const std::vector<Value>& values,
                       std::initializer_list<int64_t> shape) {
    TensorProto& tensor = *graph_->add_initializer();
    tensor.set_name("constant" + std::to_string(graph_->initializer_size()));
    tensor.set_data_type(type);
    for (const int64_t side : shape) tensor.add_dims(side);
    tensor.set_raw_data(values.data(), values.size() * sizeof(Value));
    return tensor.name();
  }
  std::string Float(float value) { return Constant(TensorProto::FLOAT, std::vector{value}, {}); }
  std::string Byte(uint8_t value) { return Constant(TensorProto::UINT8, std::vector{value}, {}); }

  // Returns the name of its output.
  std::string Node(const std::string& operation, const std::vector<std::string>& inputs,
                   const std::map<std::string, std::vector<int64_t>>& attributes = {}) {
    onnx::NodeProto& node = *graph_->add_node();
    node.set_op_type(operation);
    for (const std::string& input : inputs) node.add_input(input);
    node.add_output(operation + std::to_string(graph_->node_size()));
    for (const auto& [name, values] : attributes) {
      onnx::AttributeProto& attribute = *node.add_attribute();
      attribute.set_name(name);
      attribute.set_type(onnx::AttributeProto::INTS);
      for (const int64_t value : values) attribute.add_ints(value);
    }
    return node.output(0);
  }

 private:
  onnx::GraphProto* graph_;
};

void Declare(onnx::ValueInfoProto& value, const char* name, TensorProto::DataType type,
             std::initializer_list<int64_t> shape) {
  value.set_name(name);
  auto& tensor = *value.mutable_type()->mutable_tensor_type();
  tensor.set_elem_type(type);
  for (const int64_t side : shape) tensor.mutable_shape()->add_dim()->set_dim_value(side);
}

// ONNX subtracts the input's zero before multiplying, and pads with it. We fold that into the bias.
std::string WriteLayer(GraphWriter& graph, const vision::Convolution& layer,
                       const std::string& input, uint8_t zero) {
  constexpr int kTaps = vision::kKernelSide * vision::kKernelSide;
  const size_t window = static_cast<size_t>(kTaps) * layer.inputs;
  std::vector<int8_t> filters;
  std::vector<int32_t> bias = layer.bias;
  for (size_t output = 0; output < bias.size(); ++output) {
    const auto filter = std::span(layer.weights).subspan(output * window, window);
    for (int channel = 0; channel < layer.inputs; ++channel) {
      for (int tap = 0; tap < kTaps; ++tap) filters.push_back(filter[tap * layer.inputs + channel]);
    }
    bias[output] += zero * std::accumulate(filter.begin(), filter.end(), 0);
  }
  const std::string sums = graph.Node(
      "QLinearConv",
      {input, graph.Float(1), graph.Byte(zero),
       graph.Constant(TensorProto::INT8, filters,
                      {layer.outputs, layer.inputs, vision::kKernelSide, vision::kKernelSide}),
       graph.Constant(TensorProto::FLOAT, layer.scale, {layer.outputs}),
       graph.Constant(TensorProto::INT8, std::vector<int8_t>(layer.outputs), {layer.outputs}),
       graph.Float(1), graph.Byte(0), graph.Constant(TensorProto::INT32, bias, {layer.outputs})},
      {{"pads", {1, 1, 1, 1}}, {"strides", {layer.stride, layer.stride}}});
  return graph.Node("Clip", {sums, graph.Byte(0), graph.Byte(vision::kMaxActivation)});
}

}  // namespace

std::string ToOnnx(const vision::GateWeights& weights,
                   const std::map<std::string, std::string>& metadata) {
  onnx::ModelProto model;
  model.set_ir_version(kIrVersion);
  model.set_producer_name("eyelid");
  model.add_opset_import()->set_version(kOpset);
  for (const auto& [key, value] : metadata) {
    onnx::StringStringEntryProto& entry = *model.add_metadata_props();
    entry.set_key(key);
    entry.set_value(value);
  }
  onnx::GraphProto& proto = *model.mutable_graph();
  proto.set_name("gate");
  Declare(*proto.add_input(), "encoded", TensorProto::UINT8,
          {1, vision::kInputChannels, vision::kThumbnailHeight, vision::kThumbnailWidth});
  Declare(*proto.add_output(), "logits", TensorProto::FLOAT,
          {1, 1, vision::kCellRows, vision::kCellColumns});

  GraphWriter graph(proto);
  std::string x = "encoded";
  for (const vision::Convolution& layer : weights.layers)
    x = WriteLayer(graph, layer, x, x == "encoded" ? vision::kInputZero : 0);
  const std::vector<float> head(weights.head.begin(), weights.head.end());
  x = graph.Node("DequantizeLinear", {x, graph.Float(1)});
  x = graph.Node("Conv",
                 {x, graph.Constant(TensorProto::FLOAT, head, {1, std::ssize(head), 1, 1})});
  x = graph.Node("Mul", {x, graph.Float(weights.head_scale)});
  graph.Node("Add", {x, graph.Float(weights.head_bias)});
  proto.mutable_node()->rbegin()->set_output(0, "logits");
  return model.SerializeAsString();
}

std::string SampleJson(const vision::GateWeights& weights, const vision::View& view) {
  vision::Network network(weights);
  const vision::CellScores logits = network.Score(view);
  std::vector<uint8_t> encoded;
  for (int channel = 0; channel < vision::kInputChannels; ++channel) {
    for (int y = 0; y < vision::kThumbnailHeight; ++y) {
      for (int x = 0; x < vision::kThumbnailWidth; ++x)
        encoded.push_back(network.input().At(x, y)[channel]);
    }
  }
  return nlohmann::json{{"format", 1},
                        {"thumbnail", view.thumbnail.pixels},
                        {"background", view.background.pixels},
                        {"restlessness", view.temporal_noise},
                        {"encoded", encoded},
                        {"logits", logits}}
             .dump() +
         '\n';
}

}  // namespace eyelid::storage
