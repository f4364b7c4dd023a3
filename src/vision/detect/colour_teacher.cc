#include "vision/detect/colour_teacher.h"

#include <opencv2/imgproc.hpp>

#include "base/opencv_view.h"

namespace eyelid::vision {
namespace {

struct Species {
  const char* name;
  int hue_deg;
};
constexpr std::array kSpecies = {Species{.name = "person", .hue_deg = 345},
                                 Species{.name = "car", .hue_deg = 222},
                                 Species{.name = "dog", .hue_deg = 48}};
constexpr int kHueToleranceDeg = 12;
constexpr int kMinSaturation = 150;
constexpr int kMinValue = 25;
// Gaps of up to the picture's width over this number are bridged, to join the halves of a car that
// someone is walking in front of.
constexpr int kBridgedGapsPerWidth = 24;
// Like a real teacher, this one is unsure of small things: a patch of this share of the picture
// scores 0.5.
constexpr float kHalfScoreArea = 0.0001F;
constexpr float kPatchConfidence = 0.8F;

class ColourTeacher : public Teacher {
 public:
  [[nodiscard]] std::string name() const override { return "the demo's colour detector"; }

  [[nodiscard]] std::vector<Label> labels() const override {
    std::vector<Label> labels;
    labels.reserve(kSpecies.size());
    for (const Species& species : kSpecies) {
      labels.push_back(
          {.name = species.name, .kind = KindOf(species.name), .confidence = kPatchConfidence});
    }
    return labels;
  }

  std::vector<Detection> Detect(const TeacherInput& input) override {
    cv::Mat hsv;
    cv::cvtColor(AsMat(*input.picture), hsv, cv::COLOR_RGB2HSV);  // Hue is in half degrees.
    const cv::Mat bridge = cv::Mat::ones(3, hsv.cols / kBridgedGapsPerWidth / 2 * 2 + 1, CV_8U);
    std::vector<Detection> detections;
    for (int label = 0; label < std::ssize(kSpecies); ++label) {
      const int hue_deg = kSpecies[label].hue_deg;
      cv::Mat mask;
      cv::inRange(hsv, cv::Scalar((hue_deg - kHueToleranceDeg) / 2.0, kMinSaturation, kMinValue),
                  cv::Scalar((hue_deg + kHueToleranceDeg) / 2.0, 255, 255), mask);
      cv::morphologyEx(mask, mask, cv::MORPH_CLOSE, bridge);
      std::vector<std::vector<cv::Point>> patches;
      cv::findContours(mask, patches, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
      for (const auto& patch : patches) {
        const auto area =
            static_cast<float>(cv::contourArea(patch) / static_cast<double>(mask.total()));
        if (area < kHalfScoreArea / 2) continue;
        detections.push_back({.label = label,
                              .score = area / (area + kHalfScoreArea),
                              .box = ToBox(cv::boundingRect(patch), mask.size())});
      }
    }
    return detections;
  }
};

}  // namespace

std::unique_ptr<Teacher> MakeColourTeacher() { return std::make_unique<ColourTeacher>(); }

}  // namespace eyelid::vision
