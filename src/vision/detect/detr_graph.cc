#include "vision/detect/detr_graph.h"

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

#include "vision/detect/onnx_graph.h"

namespace eyelid::vision {
namespace {

// The first with LayerNormalization. Its epsilon and BatchNormalization's default to DETR's.
constexpr int kDetrOpset = 17;
constexpr int kResNetStages = 4;
constexpr const char* kQueryPositions = "model.query_position_embeddings.weight";

// Tokens are [token, feature] throughout.
class DetrBuilder {
 public:
  DetrBuilder(const SafetensorsFile& weights, int64_t heads)
      : weights_(weights), heads_(heads), features_(DetrFeatures(weights)) {
    if (heads < 1 || features_ % heads != 0)
      throw std::runtime_error(
          fmt::format("its {} features cannot be shared by {} attention heads", features_, heads));
  }

  std::string Build() {
    constexpr int64_t kAny = OnnxGraph::kAnyLength;
    constexpr auto kFloat = onnx::TensorProto::FLOAT;
    const Value pixels = graph_.Input("pixels", kFloat, {1, 3, kAny, kAny});
    Tokens memory{.positions = graph_.Input("positions", kFloat, {kAny, features_})};
    const Value map = graph_.Node("Conv", {ResNet(pixels), Weight("model.input_projection.weight"),
                                           Weight("model.input_projection.bias")});
    memory.values = Transpose(Reshape(map, {features_, -1}), {1, 0});
    for (const std::string& layer : Layers("model.encoder.layers", ".fc1.weight"))
      memory.values = FeedForward(layer, Attention(layer + ".self_attn", memory, memory));

    const OnnxGraph::Shape& shape = weights_.Shape(kQueryPositions);
    Tokens queries{
        .values = graph_.Constant(kFloat, std::vector<float>(shape[0] * features_), shape),
        .positions = Weight(kQueryPositions)};
    for (const std::string& layer : Layers("model.decoder.layers", ".fc1.weight")) {
      queries.values = Attention(layer + ".self_attn", queries, queries);
      queries.values = FeedForward(layer, Attention(layer + ".encoder_attn", queries, memory));
    }
    const Value states = LayerNorm("model.decoder.layernorm", queries.values);

    graph_.Node("Softmax", {Linear("class_labels_classifier", states)});
    graph_.Output("probabilities", kFloat, {shape[0], kAny});
    const Value hidden =
        Relu(Linear("bbox_predictor.layers.1", Relu(Linear("bbox_predictor.layers.0", states))));
    graph_.Node("Sigmoid", {Linear("bbox_predictor.layers.2", hidden)});
    graph_.Output("boxes", kFloat, {shape[0], 4});
    return graph_.Serialise();
  }

 private:
  using Value = std::string;
  using Numbers = std::vector<int64_t>;

  struct Tokens {
    Value values;
    Value positions;
  };

  // "prefix.0", and the layers after it for as long as the file has their `weight`.
  [[nodiscard]] std::vector<std::string> Layers(const std::string& prefix,
                                                const char* weight) const {
    std::vector<std::string> names;
    const auto next = [&] { return fmt::format("{}.{}", prefix, names.size()); };
    while (names.empty() || weights_.Has(next() + weight)) names.push_back(next());
    return names;
  }

  Value Weight(const std::string& name) {
    return graph_.ExternalConstant(weights_.path().filename(), weights_.Offset(name),
                                   weights_.Shape(name));
  }
  Value Add(const Value& a, const Value& b) { return graph_.Node("Add", {a, b}); }
  Value Relu(const Value& x) { return graph_.Node("Relu", {x}); }
  Value Reshape(const Value& x, const Numbers& shape) {
    return graph_.Node("Reshape",
                       {x, graph_.Constant(onnx::TensorProto::INT64, shape, {std::ssize(shape)})});
  }
  Value Transpose(const Value& x, const Numbers& order) {
    return graph_.Node("Transpose", {x}, {{"perm", order}});
  }
  Value Linear(const std::string& name, const Value& x) {
    return graph_.Node("Gemm", {x, Weight(name + ".weight"), Weight(name + ".bias")},
                       {{"transB", 1}});
  }
  Value LayerNorm(const std::string& name, const Value& x) {
    return graph_.Node("LayerNormalization", {x, Weight(name + ".weight"), Weight(name + ".bias")});
  }

  // The runtime folds the batch norm into the convolution.
  Value ConvAndNorm(const std::string& conv, const std::string& norm, int64_t stride,
                    const Value& x) {
    const OnnxGraph::Shape& shape = weights_.Shape(conv + ".weight");
    const int64_t side = shape.empty() ? 1 : shape.back();
    const Value sums = graph_.Node("Conv", {x, Weight(conv + ".weight")},
                                   {{"kernel_shape", Numbers(2, side)},
                                    {"pads", Numbers(4, side / 2)},
                                    {"strides", Numbers(2, stride)}});
    return graph_.Node("BatchNormalization",
                       {sums, Weight(norm + ".weight"), Weight(norm + ".bias"),
                        Weight(norm + ".running_mean"), Weight(norm + ".running_var")});
  }

  Value Bottleneck(const std::string& name, int64_t stride, const Value& x) {
    Value inner = Relu(ConvAndNorm(name + ".conv1", name + ".bn1", 1, x));
    inner = Relu(ConvAndNorm(name + ".conv2", name + ".bn2", stride, inner));
    inner = ConvAndNorm(name + ".conv3", name + ".bn3", 1, inner);
    if (!weights_.Has(name + ".downsample.0.weight")) return Relu(Add(inner, x));
    return Relu(Add(inner, ConvAndNorm(name + ".downsample.0", name + ".downsample.1", stride, x)));
  }

  Value ResNet(const Value& pixels) {
    const std::string root = "model.backbone.conv_encoder.model";
    Value x = graph_.Node(
        "MaxPool", {Relu(ConvAndNorm(root + ".conv1", root + ".bn1", 2, pixels))},
        {{"kernel_shape", Numbers(2, 3)}, {"pads", Numbers(4, 1)}, {"strides", Numbers(2, 2)}});
    for (int stage = 1; stage <= kResNetStages; ++stage) {
      int64_t stride = stage > 1 ? 2 : 1;
      for (const std::string& block :
           Layers(fmt::format("{}.layer{}", root, stage), ".conv1.weight"))
        x = Bottleneck(block, std::exchange(stride, 1), x);
    }
    return x;
  }

  // Includes the residual connection and the norm that follows it. Positions are added to queries
  // and keys, and not to values.
  Value Attention(const std::string& name, const Tokens& x, const Tokens& context) {
    const int64_t head_features = features_ / heads_;
    const auto by_head = [&](const Value& tokens, const Numbers& order) {
      return Transpose(Reshape(tokens, {-1, heads_, head_features}), order);
    };
    const Value queries = by_head(Linear(name + ".q_proj", Add(x.values, x.positions)), {1, 0, 2});
    const Value keys =
        by_head(Linear(name + ".k_proj", Add(context.values, context.positions)), {1, 2, 0});
    const Value values = by_head(Linear(name + ".v_proj", context.values), {1, 0, 2});
    const Value products = graph_.Node("MatMul", {queries, keys});
    const Value scale = graph_.Float(1 / std::sqrt(static_cast<float>(head_features)));
    const Value shares = graph_.Node("Softmax", {graph_.Node("Mul", {products, scale})});
    const Value mixed =
        Reshape(Transpose(graph_.Node("MatMul", {shares, values}), {1, 0, 2}), {-1, features_});
    return LayerNorm(name + "_layer_norm", Add(x.values, Linear(name + ".out_proj", mixed)));
  }

  Value FeedForward(const std::string& layer, const Value& x) {
    return LayerNorm(layer + ".final_layer_norm",
                     Add(x, Linear(layer + ".fc2", Relu(Linear(layer + ".fc1", x)))));
  }

  const SafetensorsFile& weights_;
  int64_t heads_;
  int64_t features_;
  OnnxGraph graph_{"detr", kDetrOpset};
};

}  // namespace

int64_t DetrFeatures(const SafetensorsFile& weights) {
  const std::vector<int64_t>& shape = weights.Shape(kQueryPositions);
  // A position has a sine and a cosine, for both the row and the column.
  if (shape.size() != 2 || shape[1] % 4 != 0)
    throw std::runtime_error("its weights are not DETR's: the queries have the wrong shape");
  return shape[1];
}

std::string DetrGraph(const SafetensorsFile& weights, int64_t attention_heads) {
  return DetrBuilder(weights, attention_heads).Build();
}

}  // namespace eyelid::vision
