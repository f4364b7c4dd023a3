#include "teacher/detr_teacher.h"

#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <opencv2/imgproc.hpp>

#include "core/files.h"
#include "core/heap.h"
#include "core/opencv_view.h"
#include "teacher/detr_model.h"
#include "teacher/digest.h"

namespace eyelid {
namespace {

// The least size that it was trained on. At 320 it misses people.
constexpr double kShortSidePx = 480;
constexpr double kLongestSidePx = 1333;
// DETR is overconfident, except about animals that are not among its ten.
constexpr float kConfidence = 0.8F;
constexpr float kAnimalConfidence = 0.5F;

Image Resized(const Image& picture) {
  const auto [shorter, longer] = std::minmax(picture.width, picture.height);
  const double scale = std::min(kShortSidePx / shorter, kLongestSidePx / longer);
  Image resized(std::max(1, cvRound(picture.width * scale)),
                std::max(1, cvRound(picture.height * scale)));
  cv::Mat target = AsMat(resized);
  cv::resize(AsMat(picture), target, target.size(), 0, 0,
             scale < 1 ? cv::INTER_AREA : cv::INTER_LINEAR);
  return resized;
}

std::vector<Label> ReadLabels(const nlohmann::json& names) {
  std::vector<Label> labels;
  while (labels.size() < names.size()) {
    const std::string name = names.at(std::to_string(labels.size()));
    const Kind kind = KindOf(name);
    labels.push_back({.name = name == "N/A" ? "" : name,
                      .kind = kind,
                      .confidence = kind == Kind::kAnimal ? kAnimalConfidence : kConfidence});
  }
  return labels;
}

// A folder's name says nothing: the weights in it may have been trained further.
std::string HashOf(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string block(1 << 20, '\0');
  Digest digest;
  while (const auto count = file.read(block.data(), std::ssize(block)).gcount()) {
    digest.Add(std::string_view(block).substr(0, count));
  }
  return digest.Finish();
}

class DetrTeacher : public Teacher {
 public:
  DetrTeacher(std::string name, std::string identity, const nlohmann::json& config,
              SafetensorsFile weights, float lowest_score)
      : name_(std::move(name)),
        identity_(std::move(identity)),
        labels_(ReadLabels(config.at("id2label"))),
        model_(weights, config.at("encoder_attention_heads").get<int>()),
        lowest_score_(lowest_score) {
    KeepFreedMemory();
  }

  [[nodiscard]] std::string name() const override { return name_; }
  [[nodiscard]] std::vector<Label> labels() const override { return labels_; }
  [[nodiscard]] std::string identity() const override { return identity_; }

  std::vector<Detection> Detect(const Query& query) override {
    std::vector<Detection> detections;
    for (const DetrModel::Slot& slot : model_.Run(Resized(*query.picture))) {
      if (slot.probabilities.size() != labels_.size() + 1 || std::isnan(slot.probabilities[0])) {
        throw std::runtime_error("the teacher's weights are damaged, or do not fit its labels");
      }
      const Detection detection = Read(slot);
      if (detection.score >= lowest_score_) detections.push_back(detection);
    }
    return detections;
  }

 private:
  // It splits a deer between the species that it knows, so the animals' shares count as one.
  [[nodiscard]] Detection Read(const DetrModel::Slot& slot) const {
    Detection other{.box = Intersection(slot.box, kWholePicture)};
    Detection animal = other;
    float any_animal = 0;
    for (int label = 0; label < std::ssize(labels_); ++label) {
      const float probability = slot.probabilities[label];
      const bool is_animal = labels_[label].kind == Kind::kAnimal;
      if (is_animal) any_animal += probability;
      Detection& best = is_animal ? animal : other;
      if (probability > best.score && !labels_[label].name.empty()) {
        best.label = label;
        best.score = probability;
      }
    }
    animal.score = std::min(any_animal, 1.0F);
    return animal.score > other.score ? animal : other;
  }

  std::string name_;
  std::string identity_;
  std::vector<Label> labels_;
  DetrModel model_;
  float lowest_score_;
};

}  // namespace

std::unique_ptr<Teacher> LoadDetr(const std::filesystem::path& folder, std::string name,
                                  float lowest_score) {
  const std::filesystem::path config_path = folder / "config.json";
  try {
    const auto config = nlohmann::json::parse(ReadFile(config_path));
    // These change the forward pass without changing the weights' names.
    if (config.at("model_type") != "detr" || config.value("dilation", false) ||
        config.value("position_embedding_type", "sine") != "sine" ||
        config.value("activation_function", "relu") != "relu") {
      throw std::runtime_error(fmt::format(
          "cannot use {}: it must be a plain DETR model, with sine positions and no dilation",
          folder.string()));
    }
    return std::make_unique<DetrTeacher>(std::move(name), HashOf(folder / "model.safetensors"),
                                         config, SafetensorsFile(folder / "model.safetensors"),
                                         lowest_score);
  } catch (const nlohmann::json::exception& error) {
    throw std::runtime_error(fmt::format("cannot use {}: {}", config_path.string(), error.what()));
  }
}

}  // namespace eyelid
