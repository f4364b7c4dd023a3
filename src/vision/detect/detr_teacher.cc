#include "vision/detect/detr_teacher.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numbers>

#include "base/files.h"
#include "vision/detect/detr_graph.h"
#include "vision/detect/detr_queries.h"
#include "vision/detect/normalisation.h"
#include "vision/detect/onnx_runner.h"
#include "vision/detect/resizing.h"
#include "vision/detect/sha256.h"

namespace eyelid::vision {
namespace {

// For each token, interleaved sines and cosines of its row and then of its column. Both of those
// run up to 2 pi.
Tensor SinePositions(const Image& picture, int64_t features) {
  constexpr double kTemperature = 10'000;
  const auto encode = [&](int side_px) {
    std::vector<std::vector<float>> places((side_px + kDetrTokenPx - 1) / kDetrTokenPx);
    for (int place = 0; place < std::ssize(places); ++place) {
      for (int64_t i = 0; i < features; i += 4) {
        const double angle =
            2 * std::numbers::pi * (place + 1) / static_cast<double>(places.size()) /
            std::pow(kTemperature, static_cast<double>(i) / static_cast<double>(features));
        places[place].push_back(static_cast<float>(std::sin(angle)));
        places[place].push_back(static_cast<float>(std::cos(angle)));
      }
    }
    return places;
  };
  const std::vector<std::vector<float>> columns = encode(picture.width);
  std::vector<float> values;
  for (const std::vector<float>& row : encode(picture.height)) {
    for (const std::vector<float>& column : columns) {
      values.insert(values.end(), row.begin(), row.end());
      values.insert(values.end(), column.begin(), column.end());
    }
  }
  const int64_t tokens = std::ssize(values) / features;
  return {"positions", "FP32", {tokens, features}, std::move(values)};
}

class DetrTeacher : public Teacher {
 public:
  DetrTeacher(std::string name, const ClassNames& names, int attention_heads,
              const SafetensorsFile& weights, std::string bytes, const ModelOptions& options)
      : name_(std::move(name)),
        identity_(Sha256().Add(bytes).Finish()),
        labels_(DetrLabels(names)),
        features_(DetrFeatures(weights)),
        model_(LoadOnnx(OnnxBytes{DetrGraph(weights, attention_heads), weights.path().filename(),
                                  std::move(bytes)},
                        options.threads)),
        min_score_(options.min_score) {}

  [[nodiscard]] std::string name() const override { return model_.Describe(name_); }
  [[nodiscard]] std::vector<Label> labels() const override { return labels_; }
  [[nodiscard]] std::string identity() const override { return identity_; }

  std::vector<Detection> Detect(const TeacherInput& input) override {
    const Image picture = WithShortSide(*input.picture, kDetrShortSidePx);
    const std::vector<Tensor> outputs =
        model_.runner->Run(std::array{Tensor{"pixels",
                                             "FP32",
                                             {1, Image::kChannels, picture.height, picture.width},
                                             NormalisedPixels(picture, kImageNet, true)},
                                      SinePositions(picture, features_)});
    const std::span<const float> probabilities = outputs.at(0).values;
    const size_t classes = outputs[0].shape.back();
    const Tensor& boxes = outputs.at(1);
    std::vector<Detection> detections;
    for (size_t query = 0; query < probabilities.size() / classes; ++query) {
      const Box box = FromCentre(std::span(boxes.values).subspan(4 * query, 4));
      const Detection detection =
          ReadQuery(probabilities.subspan(query * classes, classes), box, labels_);
      if (detection.score >= min_score_) detections.push_back(detection);
    }
    return detections;
  }

 private:
  std::string name_;
  std::string
      identity_;  // A digest of the weights, which may have been trained further in any folder.
  std::vector<Label> labels_;
  int64_t features_;
  LocalModel model_;
  float min_score_;
};

}  // namespace

std::unique_ptr<Teacher> LoadDetr(const std::filesystem::path& folder, std::string name,
                                  const ModelOptions& options) {
  const std::filesystem::path config_path = folder / "config.json";
  try {
    const std::string text = ReadModelFile(config_path);
    const auto config = nlohmann::json::parse(text);
    // These change the forward pass without changing the weights' names.
    if (config.at("model_type") != "detr" || config.value("dilation", false) ||
        config.value("position_embedding_type", "sine") != "sine" ||
        config.value("activation_function", "relu") != "relu") {
      throw std::runtime_error(
          fmt::format("cannot use {}: it must be a plain DETR model, with sine positions and no "
                      "dilation. Export any other to ONNX",
                      folder.string()));
    }
    const std::filesystem::path weights = folder / "model.safetensors";
    const SafetensorsFile tensors(weights);
    return std::make_unique<DetrTeacher>(
        std::move(name), options.names.empty() ? ParseNames(text) : options.names,
        config.at("encoder_attention_heads").get<int>(), tensors, ReadFile(weights), options);
  } catch (const nlohmann::json::exception& error) {
    throw std::runtime_error(fmt::format("cannot use {}: {}", config_path.string(), error.what()));
  }
}

}  // namespace eyelid::vision
