#include "vision/detect/detr_teacher.h"

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "base/files.h"
#include "base/temp_folder.h"

namespace eyelid::vision {
namespace {

// A DETR of toy size. Its weights are zero, so its answers are its last biases.
class ToyDetr : public testing::Test {
 protected:
  static constexpr int kWidth = 8;

  void Add(const std::string& name, const std::vector<int>& shape, std::vector<float> values = {}) {
    values.resize(std::reduce(shape.begin(), shape.end(), 1, std::multiplies<>()));
    const size_t start = data_.size();
    data_.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float));
    entries_.push_back(fmt::format(R"("{}":{{"dtype":"F32","shape":{},"data_offsets":[{},{}]}})",
                                   name, shape, start, data_.size()));
  }
  void AddLinear(const std::string& name, int outputs = kWidth,
                 const std::vector<float>& bias = {}) {
    Add(name + ".weight", {outputs, kWidth});
    Add(name + ".bias", {outputs}, bias);
  }
  void AddNorm(const std::string& name) {
    for (const char* part : {".weight", ".bias", ".running_mean", ".running_var"})
      Add(name + part, {kWidth});
  }
  void AddAttention(const std::string& name) {
    for (const char* part : {".q_proj", ".k_proj", ".v_proj", ".out_proj"}) AddLinear(name + part);
    AddNorm(name + "_layer_norm");
  }
  void AddBackbone() {
    const std::string stem = "model.backbone.conv_encoder.model.";
    Add(stem + "conv1.weight", {kWidth, 3, 7, 7});
    AddNorm(stem + "bn1");
    for (int stage = 1; stage <= 4; ++stage) {
      for (const auto& [conv, norm] : {std::pair("conv1", "bn1"),
                                       {"conv2", "bn2"},
                                       {"conv3", "bn3"},
                                       {"downsample.0", "downsample.1"}}) {
        Add(fmt::format("{}layer{}.0.{}.weight", stem, stage, conv), {kWidth, kWidth, 1, 1});
        AddNorm(fmt::format("{}layer{}.0.{}", stem, stage, norm));
      }
    }
  }

  // The probabilities are for an unused slot, a person, a cat, a dog and nothing.
  void Save(std::vector<float> probabilities, const std::vector<float>& box_logits = {}) {
    AddBackbone();
    Add("model.input_projection.weight", {kWidth, kWidth, 1, 1});
    Add("model.input_projection.bias", {kWidth});
    for (const std::string layer : {"model.encoder.layers.0", "model.decoder.layers.0"}) {
      AddAttention(layer + ".self_attn");
      AddLinear(layer + ".fc1");
      AddLinear(layer + ".fc2");
      AddNorm(layer + ".final_layer_norm");
    }
    AddAttention("model.decoder.layers.0.encoder_attn");
    AddNorm("model.decoder.layernorm");
    Add("model.query_position_embeddings.weight", {1, kWidth});
    for (float& probability : probabilities) probability = std::log(probability);
    AddLinear("class_labels_classifier", 5, probabilities);
    AddLinear("bbox_predictor.layers.0");
    AddLinear("bbox_predictor.layers.1");
    AddLinear("bbox_predictor.layers.2", 4, box_logits);

    const std::string header = fmt::format("{{{}}}", fmt::join(entries_, ","));
    const uint64_t length = header.size();
    WriteFile(folder_ / "model.safetensors",
              std::string(reinterpret_cast<const char*>(&length), sizeof(length)) + header + data_);
    WriteFile(folder_ / "config.json", R"({"model_type": "detr", "encoder_attention_heads": 2,
                  "id2label": {"0": "N/A", "1": "person", "2": "cat", "3": "dog"}})");
  }
  std::vector<Detection> Detect() {
    const Image picture(40, 30);
    return LoadDetr(folder_.path(), "toy", {})->Detect({.picture = &picture});
  }

  TempFolder folder_;
  std::vector<std::string> entries_;
  std::string data_;
};

TEST_F(ToyDetr, AddsUpTheAnimalsShares) {
  Save({0.01F, 0.35F, 0.25F, 0.3F, 0.09F});
  const Detection animal = Detect().at(0);
  EXPECT_EQ(animal.label, 3);
  EXPECT_NEAR(animal.score, 0.55, 1e-5);
  EXPECT_EQ(animal.box, (Box{0.25F, 0.25F, 0.5F, 0.5F}));
}

TEST_F(ToyDetr, ReportsNeitherNothingNorAnUnusedSlot) {
  Save({0.4F, 0.05F, 0.01F, 0.01F, 0.53F});
  EXPECT_THAT(Detect(), testing::IsEmpty());
}

TEST_F(ToyDetr, LoadsWeightsThatAreALinkAsInHuggingFacesCache) {
  Save({0.01F, 0.9F, 0.01F, 0.01F, 0.07F});
  const TempFolder blobs;
  std::filesystem::rename(folder_ / "model.safetensors", blobs / "0123abcd");
  std::filesystem::create_symlink(blobs / "0123abcd", folder_ / "model.safetensors");
  EXPECT_NEAR(Detect().at(0).score, 0.9, 1e-5);
}

TEST_F(ToyDetr, GoesOnWorkingWhenItsWeightsAreOverwritten) {
  Save({0.01F, 0.9F, 0.01F, 0.01F, 0.07F});
  const std::unique_ptr<Teacher> teacher = LoadDetr(folder_.path(), "toy", {});
  std::filesystem::resize_file(folder_ / "model.safetensors", 0);
  const Image picture(40, 30);
  EXPECT_NEAR(teacher->Detect({.picture = &picture}).at(0).score, 0.9, 1e-5);
}

TEST_F(ToyDetr, FailsOnABoxThatIsNotANumber) {
  Save({0.01F, 0.9F, 0.01F, 0.01F, 0.07F}, {NAN, 0, 0, 0});
  EXPECT_THROW(Detect(), std::runtime_error);
}

TEST_F(ToyDetr, NamesAFileThatIsCutShort) {
  Save({0.2F, 0.2F, 0.2F, 0.2F, 0.2F});
  std::filesystem::resize_file(folder_ / "model.safetensors",
                               file_size(folder_ / "model.safetensors") - 1);
  EXPECT_THAT([&] { Detect(); }, testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(
                                     "model.safetensors: it is damaged or cut short")));
}

}  // namespace
}  // namespace eyelid::vision
