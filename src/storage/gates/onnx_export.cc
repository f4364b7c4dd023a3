#include "storage/gates/onnx_export.h"

#include <nlohmann/json.hpp>
#include <numeric>
#include <span>

#include "vision/detect/onnx_graph.h"

namespace eyelid::storage {
namespace {

using onnx::TensorProto;

// The oldest with an integer Clip, so that old runtimes load it.
constexpr int kOpset = 13;

// ONNX subtracts the input's zero before multiplying, and pads with it. We fold that into the bias.
std::string WriteLayer(vision::OnnxGraph& graph, const vision::Convolution& layer,
                       const std::string& input, uint8_t zero) {
  const size_t window = static_cast<size_t>(vision::kFilterTaps) * layer.inputs;
  std::vector<int8_t> filters;
  std::vector<int32_t> bias = layer.bias;
  for (size_t output = 0; output < bias.size(); ++output) {
    const auto filter = std::span(layer.weights).subspan(output * window, window);
    for (int channel = 0; channel < layer.inputs; ++channel) {
      for (int tap = 0; tap < vision::kFilterTaps; ++tap)
        filters.push_back(filter[tap * layer.inputs + channel]);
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
      {{"pads", std::vector<int64_t>(4, 1)}, {"strides", std::vector<int64_t>(2, layer.stride)}});
  return graph.Node("Clip", {sums, graph.Byte(0), graph.Byte(vision::kMaxActivation)});
}

}  // namespace

std::string ToOnnx(const vision::GateWeights& weights,
                   const std::map<std::string, std::string>& metadata) {
  vision::OnnxGraph graph("gate", kOpset);
  for (const auto& [key, value] : metadata) graph.SetMetadata(key, value);
  std::string x =
      graph.Input("encoded", TensorProto::UINT8,
                  {1, vision::kInputChannels, vision::kThumbnailHeight, vision::kThumbnailWidth});
  for (const vision::Convolution& layer : weights.layers)
    x = WriteLayer(graph, layer, x, x == "encoded" ? vision::kInputZero : 0);
  const std::vector<float> head(weights.head.begin(), weights.head.end());
  x = graph.Node("DequantizeLinear", {x, graph.Float(1)});
  x = graph.Node("Conv",
                 {x, graph.Constant(TensorProto::FLOAT, head, {1, std::ssize(head), 1, 1})});
  x = graph.Node("Mul", {x, graph.Float(weights.head_scale)});
  graph.Node("Add", {x, graph.Float(weights.head_bias)});
  graph.Output("logits", TensorProto::FLOAT, {1, 1, vision::kCellRows, vision::kCellColumns});
  return graph.Serialise();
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
