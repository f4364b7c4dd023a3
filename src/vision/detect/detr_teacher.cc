#include "vision/detect/detr_teacher.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/heap.h"
#include "vision/detect/detr_model.h"
#include "vision/detect/detr_queries.h"
#include "vision/detect/resizing.h"
#include "vision/detect/sha256.h"

namespace eyelid::vision {
namespace {

class DetrTeacher : public Teacher {
 public:
  DetrTeacher(std::string name, std::string identity, const ClassNames& names, int attention_heads,
              SafetensorsFile weights, const ModelOptions& options)
      : name_(std::move(name)),
        identity_(std::move(identity)),
        labels_(DetrLabels(names)),
        model_(weights, attention_heads, options.threads),
        min_score_(options.min_score) {
    KeepFreedMemory();
  }

  [[nodiscard]] std::string name() const override { return name_; }
  [[nodiscard]] std::vector<Label> labels() const override { return labels_; }
  [[nodiscard]] std::string identity() const override { return identity_; }

  std::vector<Detection> Detect(const TeacherInput& query) override {
    std::vector<Detection> detections;
    for (const DetrModel::Query& slot :
         model_.Run(WithShortSide(*query.picture, kDetrShortSidePx))) {
      const Detection detection = ReadQuery(slot.probabilities, slot.box, labels_);
      if (detection.score >= min_score_) detections.push_back(detection);
    }
    return detections;
  }

 private:
  std::string name_;
  std::string identity_;
  std::vector<Label> labels_;
  DetrModel model_;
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
    // A folder's name says nothing: the weights in it may have been trained further.
    return std::make_unique<DetrTeacher>(std::move(name), FileDigest(weights),
                                         options.names.empty() ? ParseNames(text) : options.names,
                                         config.at("encoder_attention_heads").get<int>(),
                                         SafetensorsFile(weights), options);
  } catch (const nlohmann::json::exception& error) {
    throw std::runtime_error(fmt::format("cannot use {}: {}", config_path.string(), error.what()));
  }
}

}  // namespace eyelid::vision
