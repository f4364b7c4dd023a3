#include "vision/detect/detr_model.h"

#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <c10/core/InferenceMode.h>
#include <fmt/format.h>

#include <mutex>
#include <numbers>
#include <optional>

namespace eyelid::vision {
namespace {

using at::Tensor;

constexpr double kNormEpsilon = 1e-5;
constexpr double kPositionTemperature = 10'000;
constexpr int kResNetStages = 4;
constexpr auto kChannelsLast = at::MemoryFormat::ChannelsLast;

Tensor Load(SafetensorsFile& file, const std::string& name) {
  Tensor tensor = at::empty(file.Shape(name));
  file.Read(name, {tensor.data_ptr<float>(), static_cast<size_t>(tensor.numel())});
  return tensor;
}

struct Affine {
  Affine(SafetensorsFile& file, const std::string& name)
      : weight(Load(file, name + ".weight")), bias(Load(file, name + ".bias")) {}
  Tensor weight;
  Tensor bias;
};

// oneDNN's operators, which LibTorch offers only by name. They take in the ReLU and the sum that
// follow, and unlike its usual matrix product they are as quick on AMD's processors as on Intel's.
Tensor OneDnn(const std::string& name, const char* overload, c10::Stack arguments) {
  c10::Dispatcher::singleton()
      .findSchemaOrThrow(("mkldnn::" + name).c_str(), overload)
      .callBoxed(arguments);
  return arguments.at(0).toTensor();
}

c10::IValue NoScalars() { return c10::List<std::optional<at::Scalar>>(); }
const char* Activation(bool relu) { return relu ? "relu" : "none"; }

// Weights in the order that oneDNN wants depend on the input's size, and are very slow to use at
// another. So only the first size, which is usually the only one, gets a copy of its own.
class PackedWeights {
 public:
  template <typename Pack>
  [[nodiscard]] Tensor For(const Tensor& input, const Tensor& plain, Pack pack) const {
    std::call_once(first_->once, [&] {
      first_->packed = pack();
      first_->size = input.sizes().vec();
    });
    return input.sizes() == first_->size ? first_->packed : plain;
  }

 private:
  struct First {
    std::once_flag once;
    std::vector<int64_t> size;
    Tensor packed;
  };
  std::unique_ptr<First> first_ = std::make_unique<First>();
};

struct Linear : Affine {
  Linear(SafetensorsFile& file, const std::string& name) : Affine(file, name) {
    weight = weight.flatten(1);
  }
  Tensor operator()(const Tensor& x, bool relu = false) const {
    const Tensor best = packed.For(
        x, weight, [&] { return OneDnn("_reorder_linear_weight", "", {weight, x.size(0)}); });
    return OneDnn("_linear_pointwise", "", {x, best, bias, Activation(relu), NoScalars(), ""});
  }
  PackedWeights packed;
};

struct LayerNorm : Affine {
  using Affine::Affine;
  Tensor operator()(const Tensor& x) const {
    return at::layer_norm(x, weight.sizes(), weight, bias, kNormEpsilon);
  }
};

// A convolution with its frozen batch norm folded in.
struct FoldedConv {
  FoldedConv(SafetensorsFile& file, const std::string& conv, const std::string& norm, int64_t step)
      : stride(step) {
    const Affine affine(file, norm);
    const Tensor scale = affine.weight / (Load(file, norm + ".running_var") + kNormEpsilon).sqrt();
    weight = (Load(file, conv + ".weight") * scale.view({-1, 1, 1, 1})).contiguous(kChannelsLast);
    bias = affine.bias - Load(file, norm + ".running_mean") * scale;
  }
  Tensor operator()(const Tensor& x, bool relu) const {
    return OneDnn("_convolution_pointwise", "",
                  Arguments({x, WeightsFor(x), bias}, {Activation(relu), NoScalars(), ""}));
  }
  // The ReLU of the sum, in the place of `sum`.
  [[nodiscard]] Tensor AddedTo(const Tensor& sum, const Tensor& x) const {
    return OneDnn("_convolution_pointwise_", "binary",
                  Arguments({sum, x, WeightsFor(x), bias}, {"add", 1.0, "relu", NoScalars(), ""}));
  }

  // With the padding, stride, dilation and groups between.
  [[nodiscard]] c10::Stack Arguments(c10::Stack first, const c10::Stack& last) const {
    for (const int64_t each_way : {weight.size(-1) / 2, stride, int64_t{1}})
      first.emplace_back(std::vector{each_way, each_way});
    first.emplace_back(1);
    first.insert(first.end(), last.begin(), last.end());
    return first;
  }
  [[nodiscard]] Tensor WeightsFor(const Tensor& x) const {
    return packed.For(x, weight, [&] {
      return OneDnn("_reorder_convolution_weight", "", Arguments({weight}, {x.sizes().vec()}));
    });
  }

  PackedWeights packed;
  Tensor weight;
  Tensor bias;
  int64_t stride;
};

struct Bottleneck {
  Bottleneck(SafetensorsFile& file, const std::string& name, int64_t stride)
      : narrow(file, name + ".conv1", name + ".bn1", 1),
        spatial(file, name + ".conv2", name + ".bn2", stride),
        widen(file, name + ".conv3", name + ".bn3", 1) {
    if (file.Has(name + ".downsample.0.weight")) {
      shortcut.emplace(file, name + ".downsample.0", name + ".downsample.1", stride);
    }
  }
  // It may write over `x`.
  Tensor operator()(const Tensor& x) const {
    const Tensor inner = spatial(narrow(x, true), true);
    return widen.AddedTo(shortcut ? (*shortcut)(x, false) : x, inner);
  }
  FoldedConv narrow;
  FoldedConv spatial;
  FoldedConv widen;
  std::optional<FoldedConv> shortcut;
};

// With its residual connection and the norm that follows. Tensors are [token, feature].
struct Attention {
  Attention(SafetensorsFile& file, const std::string& name, int64_t head_count)
      : query(file, name + ".q_proj"),
        key(file, name + ".k_proj"),
        value(file, name + ".v_proj"),
        output(file, name + ".out_proj"),
        norm(file, name + "_layer_norm"),
        heads(head_count) {}
  // Positions are added to queries and keys, and not to values.
  Tensor operator()(const Tensor& x, const Tensor& positions, const Tensor& context,
                    const Tensor& context_positions) const {
    const auto split = [&](const Tensor& tokens) {
      return tokens.view({1, tokens.size(0), heads, -1}).transpose(1, 2);
    };
    const Tensor mixed = at::scaled_dot_product_attention(split(query(x + positions)),
                                                          split(key(context + context_positions)),
                                                          split(value(context)));
    return norm(x + output(mixed.transpose(1, 2).reshape(x.sizes())));
  }
  Linear query;
  Linear key;
  Linear value;
  Linear output;
  LayerNorm norm;
  int64_t heads;
};

struct TransformerLayer {
  TransformerLayer(SafetensorsFile& file, const std::string& name, int64_t heads)
      : self(file, name + ".self_attn", heads),
        expand(file, name + ".fc1"),
        contract(file, name + ".fc2"),
        norm(file, name + ".final_layer_norm") {
    if (file.Has(name + ".encoder_attn.q_proj.weight")) {
      cross.emplace(file, name + ".encoder_attn", heads);
    }
  }
  Tensor operator()(Tensor x, const Tensor& positions, const Tensor& memory = {},
                    const Tensor& memory_positions = {}) const {
    x = self(x, positions, x, positions);
    if (cross) x = (*cross)(x, positions, memory, memory_positions);
    return norm(x + contract(expand(x, true)));
  }
  Attention self;
  std::optional<Attention> cross;  // In the decoder only.
  Linear expand;
  Linear contract;
  LayerNorm norm;
};

std::vector<TransformerLayer> LoadStack(SafetensorsFile& file, std::string_view side,
                                        int64_t heads) {
  std::vector<TransformerLayer> stack;
  const auto name = [&] { return fmt::format("model.{}.layers.{}", side, stack.size()); };
  while (stack.empty() || file.Has(name() + ".fc1.weight")) stack.emplace_back(file, name(), heads);
  return stack;
}

// Interleaved sines and cosines of the row, then of the column, each running up to 2 pi.
Tensor SinePositions(int64_t rows, int64_t columns, int64_t features) {
  const int64_t half = features / 2;
  const Tensor periods = at::pow(kPositionTemperature, at::arange(0, half, 2, at::kFloat) / half);
  const auto encode = [&](int64_t count) {
    const Tensor places = at::arange(1, count + 1, at::kFloat) * (2 * std::numbers::pi) / count;
    const Tensor angles = places.unsqueeze(1) / periods;
    return at::stack({angles.sin(), angles.cos()}, 2).flatten(1);
  };
  return at::cat({encode(rows).unsqueeze(1).expand({rows, columns, half}),
                  encode(columns).unsqueeze(0).expand({rows, columns, half})},
                 2)
      .flatten(0, 1);
}

Tensor Normalised(const Image& picture) {
  // ImageNet's mean and deviation, on which the backbone was trained.
  const Tensor mean = at::tensor({0.485F, 0.456F, 0.406F});
  const Tensor deviation = at::tensor({0.229F, 0.224F, 0.225F});
  const Tensor bytes = at::tensor(at::ArrayRef(picture.pixels))
                           .view({1, picture.height, picture.width, Image::kChannels});
  return bytes.to(at::kFloat).div_(255).sub_(mean).div_(deviation).permute({0, 3, 1, 2});
}

constexpr std::string_view kBackbone = "model.backbone.conv_encoder.model";

}  // namespace

struct DetrModel::Layers {
  Layers(SafetensorsFile& file, int64_t heads)
      : stem(file, fmt::format("{}.conv1", kBackbone), fmt::format("{}.bn1", kBackbone), 2),
        projection(file, "model.input_projection"),
        encoder(LoadStack(file, "encoder", heads)),
        decoder(LoadStack(file, "decoder", heads)),
        queries(Load(file, "model.query_position_embeddings.weight")),
        final_norm(file, "model.decoder.layernorm"),
        classifier(file, "class_labels_classifier"),
        box_head{Linear(file, "bbox_predictor.layers.0"), Linear(file, "bbox_predictor.layers.1"),
                 Linear(file, "bbox_predictor.layers.2")} {
    for (int stage = 1; stage <= kResNetStages; ++stage) {
      for (int block = 0;; ++block) {
        const std::string name = fmt::format("{}.layer{}.{}", kBackbone, stage, block);
        if (block > 0 && !file.Has(name + ".conv1.weight")) break;
        backbone.emplace_back(file, name, stage > 1 && block == 0 ? 2 : 1);
      }
    }
  }

  FoldedConv stem;
  std::vector<Bottleneck> backbone;
  Linear projection;
  std::vector<TransformerLayer> encoder;
  std::vector<TransformerLayer> decoder;
  Tensor queries;
  LayerNorm final_norm;
  Linear classifier;
  std::array<Linear, 3> box_head;
};

DetrModel::DetrModel(SafetensorsFile& weights, int attention_heads, int threads) try
    : layers_(std::make_unique<const Layers>(weights, attention_heads)),
      threads_(threads > 0 ? threads : at::get_num_threads()) {
} catch (const c10::Error& error) {
  throw std::runtime_error(
      fmt::format("the teacher's weights are not DETR's: {}", error.what_without_backtrace()));
}

DetrModel::~DetrModel() = default;

std::vector<DetrModel::Query> DetrModel::Run(const Image& picture) const try {
  // A thread starts with whatever count was last set on any other, and training sets one.
  if (at::get_num_threads() != threads_) at::set_num_threads(threads_);
  const c10::InferenceMode no_gradients;
  const Layers& layers = *layers_;
  Tensor features = at::max_pool2d(layers.stem(Normalised(picture), true), 3, 2, 1);
  for (const Bottleneck& block : layers.backbone) features = block(features);

  Tensor memory = layers.projection(features.permute({0, 2, 3, 1}).flatten(0, 2));
  const Tensor positions = SinePositions(features.size(2), features.size(3), memory.size(1));
  for (const TransformerLayer& layer : layers.encoder) memory = layer(memory, positions);
  Tensor states = at::zeros_like(layers.queries);
  for (const TransformerLayer& layer : layers.decoder) {
    states = layer(states, layers.queries, memory, positions);
  }
  states = layers.final_norm(states);

  const Tensor probabilities = layers.classifier(states).softmax(1).contiguous();
  const auto& [first, second, third] = layers.box_head;
  const Tensor boxes = third(second(first(states, true), true)).sigmoid().view({states.size(0), 4});
  std::vector<Query> slots;
  for (int64_t i = 0; i < states.size(0); ++i) {
    const float* row = probabilities[i].data_ptr<float>();
    const float* box = boxes[i].data_ptr<float>();  // Centre, then size.
    slots.push_back({.probabilities = {row, row + probabilities.size(1)},
                     .box = {.x = box[0] - box[2] / 2,
                             .y = box[1] - box[3] / 2,
                             .width = box[2],
                             .height = box[3]}});
  }
  return slots;
} catch (const c10::Error& error) {
  throw std::runtime_error(fmt::format("the teacher failed: {}", error.what_without_backtrace()));
}

}  // namespace eyelid::vision
