#include "pipeline/hub/crop_detection.h"

#include <algorithm>
#include <cmath>

namespace eyelid::pipeline {
namespace {

// A teacher needs some surroundings, and imagines things in a few blurred pixels.
constexpr float kWindowPerChange = 2;
constexpr float kMinWindow = 0.3F;

Box WindowAround(const Box& change) {
  const float side =
      std::clamp(kWindowPerChange * std::max(change.width, change.height), kMinWindow, 1.0F);
  return {std::clamp(change.CentreX() - side / 2, 0.0F, 1 - side),
          std::clamp(change.CentreY() - side / 2, 0.0F, 1 - side), side, side};
}

Image Crop(const Image& picture, const Box& window) {
  const auto pixels = [](float share, int side) {
    return static_cast<int>(share * static_cast<float>(side));
  };
  Image crop(std::max(1, pixels(window.width, picture.width)),
             std::max(1, pixels(window.height, picture.height)));
  const int left = std::min(pixels(window.x, picture.width), picture.width - crop.width);
  const int top = std::min(pixels(window.y, picture.height), picture.height - crop.height);
  for (int y = 0; y < crop.height; ++y) {
    std::copy_n(picture.At(left, top + y), crop.width * Image::kChannels, crop.At(0, y));
  }
  return crop;
}

}  // namespace

bool IsUnexplained(const Box& change, const std::vector<vision::Finding>& findings) {
  return std::ranges::none_of(findings, [&](const vision::Finding& finding) {
    const bool classified = finding.verdict == vision::Verdict::kFound ||
                            finding.reject_reason != vision::RejectReason::kNone;
    return classified && Iou(finding.box, change) > 0;
  });
}

std::vector<vision::Finding> DetectInCrop(vision::Teacher& teacher,
                                          const vision::LabelFilter& wanted,
                                          vision::TeacherInput input, const Box& change) {
  const Box window = WindowAround(change);
  const Image crop = Crop(*input.picture, window);
  input.picture = &crop;
  input.whole = false;
  std::vector<vision::Finding> found;
  for (vision::Detection detection : teacher.Detect(input)) {
    detection.box = OutOfWindow(detection.box, window);
    const vision::Finding finding = wanted.Apply(detection);
    const bool is_the_change = Iou(finding.box, change) > 0 &&
                               ShareCovered(finding.box, change.Scaled(kWindowPerChange)) > 0.5F;
    if (finding.verdict == vision::Verdict::kFound && is_the_change) found.push_back(finding);
  }
  return found;
}

}  // namespace eyelid::pipeline
