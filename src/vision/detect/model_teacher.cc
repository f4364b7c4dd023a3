#include "vision/detect/model_teacher.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>

#include "base/heap.h"
#include "vision/detect/detr_queries.h"
#include "vision/detect/layouts.h"
#include "vision/detect/normalisation.h"
#include "vision/detect/resizing.h"

namespace eyelid::vision {
namespace {

// YOLOs are trained with this size and padding.
constexpr int kUsualSidePx = 640;
constexpr uint8_t kPaddingLevel = 114;
// This limit is beyond any detector's input, and is still only 200 MB of floats.
constexpr int kMaxInputSidePx = 4096;
// These are Frigate's minimum score, and the default of MegaDetector's format.
constexpr float kUsualConfidence = 0.5F;
constexpr float kWildlifeConfidence = 0.2F;

// YOLOX takes a picture as OpenCV reads it: BGR, from 0 to 255.
constexpr Normalisation kYoloxLevels = {.deviation = kRawLevels.deviation, .blue_first = true};

// The settings in the files beside a Hugging Face export. Any of them may be missing.
struct ModelConfig {
  std::string model_type;
  ClassNames names;
  std::optional<Normalisation> normalisation;
  int width_px = 0;
  int height_px = 0;
  int short_side_px = 0;

  void ReadConfig(const std::string& text) {
    const auto config = nlohmann::json::parse(text);
    if (!config.contains("id2label")) return;  // The file belongs to some other program.
    model_type = config.value("model_type", "");
    names = ParseNames(text);
  }

  void ReadPreprocessor(const std::string& text) {
    const auto config = nlohmann::json::parse(text);
    normalisation.emplace();
    if (config.value("do_normalize", true))
      normalisation = {config.value("image_mean", kImageNet.mean),
                       config.value("image_std", kImageNet.deviation)};
    if (!config.contains("size") || !config["size"].is_object()) return;
    width_px = config["size"].value("width", 0);
    height_px = config["size"].value("height", 0);
    short_side_px = config["size"].value("shortest_edge", 0);
  }

  void ReadTrainedSize(const std::string& text) {
    const auto size = nlohmann::json::parse(text, nullptr, false);
    if (!size.is_array() || size.size() != 2) return;
    height_px = size[0];
    width_px = size[1];
  }
};

ModelConfig ReadModelConfig(std::span<const std::filesystem::path> folders) {
  ModelConfig model_config;
  for (const auto& [name, read] :
       {std::pair("config.json", &ModelConfig::ReadConfig),
        std::pair("preprocessor_config.json", &ModelConfig::ReadPreprocessor)}) {
    const auto folder = std::ranges::find_if(
        folders,
        [file = std::filesystem::path(name)](const auto& place) { return exists(place / file); });
    try {
      if (folder != folders.end()) (model_config.*read)(ReadModelFile(*folder / name));
    } catch (const std::exception& error) {
      throw std::runtime_error(fmt::format("in {}: {}", (*folder / name).string(), error.what()));
    }
  }
  return model_config;
}

// The format in which a model takes its pictures.
class InputFormat {
 public:
  explicit InputFormat(std::span<const Tensor> inputs) {
    for (const Tensor& input : inputs) {
      if (input.name == "pixel_mask" && input.shape.size() == 3) {
        mask_ = input;
      } else {
        picture_ = input;
      }
    }
    const std::vector<int64_t>& shape = picture_.shape;
    const auto fits = [](int64_t side, int64_t wanted) { return side < 1 || side == wanted; };
    planar_ = shape.size() != 4 || shape[3] != Image::kChannels;
    if (inputs.size() != (mask_ ? 2 : 1) || shape.size() != 4 || !fits(shape[0], 1) ||
        !fits(shape[planar_ ? 1 : 3], Image::kChannels) ||
        std::ranges::max(shape) > kMaxInputSidePx ||
        (mask_ && std::ranges::max(mask_->shape) > kMaxInputSidePx)) {
      std::vector<std::string> found(inputs.size());
      std::ranges::transform(inputs, found.begin(), &Tensor::Describe);
      throw std::runtime_error(
          fmt::format("it is not a detector that Eyelid knows. Its inputs are: {}. Expected is one "
                      "colour picture, [1, 3, H, W] or [1, H, W, 3], "
                      "of up to {} pixels a side, and perhaps a pixel_mask",
                      fmt::join(found, "; "), kMaxInputSidePx));
    }
  }

  // These are zero for a side that may have any size.
  [[nodiscard]] int width_px() const { return Side(planar_ ? 3 : 2); }
  [[nodiscard]] int height_px() const { return Side(planar_ ? 2 : 1); }
  [[nodiscard]] bool takes_bytes() const { return picture_.type == "UINT8"; }
  [[nodiscard]] bool takes_mask() const { return mask_.has_value(); }

  [[nodiscard]] std::vector<Tensor> Inputs(const Image& image, const Normalisation& normal) const {
    std::vector<Tensor> inputs = {picture_};
    inputs[0].shape = {1, image.height, image.width};
    inputs[0].shape.insert(inputs[0].shape.begin() + (planar_ ? 1 : 3), Image::kChannels);
    const Normalisation bytes{.deviation = kRawLevels.deviation, .blue_first = normal.blue_first};
    inputs[0].values = NormalisedPixels(image, takes_bytes() ? bytes : normal, planar_);
    if (!mask_) return inputs;
    Tensor& mask = inputs.emplace_back(*mask_);
    if (mask.shape[1] < 1 || mask.shape[2] < 1) mask.shape = {1, image.height, image.width};
    mask.shape[0] = 1;
    mask.values.assign(mask.shape[1] * mask.shape[2], 1);
    return inputs;
  }

 private:
  [[nodiscard]] int Side(size_t axis) const {
    return static_cast<int>(std::max<int64_t>(0, picture_.shape[axis]));
  }

  Tensor picture_;
  std::optional<Tensor> mask_;
  bool planar_ = true;
};

// Puts the picture in the canvas, in its middle or its top left corner. Returns where, in pixels.
Box Letterbox(const Image& picture, bool centred, Image& canvas) {
  const double scale =
      std::min(1.0 * canvas.width / picture.width, 1.0 * canvas.height / picture.height);
  const Image small = Stretched(picture, static_cast<int>(std::lround(picture.width * scale)),
                                static_cast<int>(std::lround(picture.height * scale)));
  const int left = centred ? (canvas.width - small.width) / 2 : 0;
  const int top = centred ? (canvas.height - small.height) / 2 : 0;
  for (int y = 0; y < small.height; ++y)
    std::copy_n(small.At(0, y), small.width * Image::kChannels, canvas.At(left, top + y));
  return {static_cast<float>(left), static_cast<float>(top), static_cast<float>(small.width),
          static_cast<float>(small.height)};
}

// Some exports of a YOLO give fractions of the canvas. As pixels, they would all lie in its corner.
bool AreFractions(std::span<const Detection> detections) {
  constexpr float kCornerPx = 2;
  return std::ranges::all_of(detections, [](const Detection& detection) {
    const Box& box = detection.box;
    return std::max(box.x + box.width, box.y + box.height) <= kCornerPx;
  });
}

ClassNames FitNames(ClassNames names, const ModelFamily& family) {
  if (names == CocoNames() && family.classes == CocoNamesById().size()) return CocoNamesById();
  // A DETR's list may name its slot for "nothing".
  if (family.layout == Layout::kSoftmaxQueries && names.size() == family.classes + 1)
    names.pop_back();
  if (!names.empty() && (family.classes == 0 || family.classes == names.size())) return names;
  const std::string classes =
      family.classes == 0 ? "its classes" : fmt::format("its {} classes", family.classes);
  throw std::runtime_error(
      fmt::format("it looks like a {} model, and there are {} names for {}. Give them in order "
                  "with --labels: a file, a list such as animal,person,vehicle, or coco",
                  family.name(), names.empty() ? "no" : std::to_string(names.size()), classes));
}

std::vector<Label> LabelsFor(const ClassNames& names, const ModelFamily& family) {
  std::vector<Label> labels = DetrLabels(names);
  if (family.layout == Layout::kSoftmaxQueries) return labels;
  const bool megadetector = names == ClassNames{"animal", "person", "vehicle"};
  for (Label& label : labels)
    label.confidence = megadetector ? kWildlifeConfidence : kUsualConfidence;
  return labels;
}

class ModelTeacher : public Teacher {
 public:
  ModelTeacher(ModelSource source, const ModelOptions& options)
      : source_(std::move(source)),
        input_format_(source_.runner->signature().inputs),
        config_(ReadModelConfig(source_.folders)),
        min_score_(options.min_score) {
    KeepFreedMemory();
    ClassNames names = options.names;
    if (names.empty()) names = ParsePythonNames(source_.runner->signature().names);
    // A YOLO has no config files, so any that lie beside it are another model's.
    const bool hugging_face =
        std::ranges::count(source_.runner->signature().inputs, "pixel_values", &Tensor::name) > 0;
    if (!hugging_face) config_ = {};
    config_.ReadTrainedSize(source_.runner->signature().trained_size);
    if (names.empty()) names = config_.names;

    normalisation_ = config_.normalisation.value_or(Normalisation());
    const Image blank = Blank();
    family_ = RecogniseFamily(source_.runner->Run(input_format_.Inputs(blank, normalisation_)),
                              {.names = names.size(),
                               .takes_bytes = input_format_.takes_bytes(),
                               .takes_mask = input_format_.takes_mask(),
                               .model_type = config_.model_type,
                               .head = source_.runner->signature().head,
                               .width_px = blank.width,
                               .height_px = blank.height});
    if (family_.layout == Layout::kGridRows) normalisation_ = kYoloxLevels;
    if (family_.layout == Layout::kSoftmaxQueries)
      normalisation_ = config_.normalisation.value_or(kImageNet);
    labels_ = LabelsFor(FitNames(names, family_), family_);
    source_.identity += fmt::format(" {}", names);
  }

  [[nodiscard]] std::string name() const override {
    return fmt::format("{} ({})", source_.name, family_.name());
  }
  [[nodiscard]] std::vector<Label> labels() const override { return labels_; }
  [[nodiscard]] std::string identity() const override { return source_.identity; }

  std::vector<Detection> Detect(const TeacherInput& input) override {
    Image canvas = Blank();
    Box window = kWholePicture;
    if (!family_.HasQueries()) {
      window = Letterbox(*input.picture, family_.layout != Layout::kGridRows, canvas);
    } else if (const int short_side_px = ShortSide(); short_side_px > 0) {
      canvas = WithShortSide(*input.picture, short_side_px);
    } else {
      canvas = Stretched(*input.picture, canvas.width, canvas.height);
    }
    std::vector<Detection> detections = ReadOutputs(
        family_.layout, source_.runner->Run(input_format_.Inputs(canvas, normalisation_)), labels_,
        min_score_);
    if (!family_.HasQueries() && AreFractions(detections))
      window = IntoWindow(
          window, {0, 0, static_cast<float>(canvas.width), static_cast<float>(canvas.height)});
    for (Detection& detection : detections) {
      detection.box = IntoWindow(detection.box, window);
      detection.score = std::min(detection.score, 1.0F);
    }
    ClipToPicture(detections, labels_);
    return detections;
  }

 private:
  [[nodiscard]] Image Blank() const {
    const auto side = [](int fixed_px, int stated_px) {
      if (fixed_px > 0) return fixed_px;
      return stated_px > 0 ? std::min(stated_px, kMaxInputSidePx) : kUsualSidePx;
    };
    return {side(input_format_.width_px(), config_.width_px),
            side(input_format_.height_px(), config_.height_px), kPaddingLevel};
  }

  // Returns the short side to resize to, or zero unless the model takes pictures in their own
  // proportions.
  [[nodiscard]] int ShortSide() const {
    if (input_format_.width_px() > 0 || input_format_.height_px() > 0 || config_.width_px > 0)
      return 0;
    // DETR's own short side of 800 pixels costs three times as much.
    if (config_.short_side_px > 0 && config_.model_type != "detr") return config_.short_side_px;
    return family_.layout == Layout::kSoftmaxQueries ? kDetrShortSidePx : 0;
  }

  ModelSource source_;
  InputFormat input_format_;
  ModelConfig config_;
  float min_score_;
  Normalisation normalisation_;
  ModelFamily family_;
  std::vector<Label> labels_;
};

}  // namespace

std::unique_ptr<Teacher> MakeModelTeacher(ModelSource source, const ModelOptions& options) {
  return std::make_unique<ModelTeacher>(std::move(source), options);
}

}  // namespace eyelid::vision
