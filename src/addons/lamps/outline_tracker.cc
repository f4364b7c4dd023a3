#include "addons/lamps/outline_tracker.h"

#include <algorithm>
#include <optional>

#include "addons/lamps/brightness_map.h"
#include "base/opencv_view.h"

namespace eyelid::addons {
namespace {

// It is sought this far around where it was heading.
constexpr float kSearchPx = 32;
// No lamp's width changes more between frames: it has merged with another, or is partly hidden.
constexpr float kMaxGrowth = 1.25F;
// Dark bands hide a lamp's top or bottom in most frames, so its shape is the tallest seen lately.
constexpr float kShapeDecay = 0.995F;
constexpr float kMaxHiddenSeconds = 0.5e-3F;

class LampOutlineTracker : public vision::SingleObjectTracker {
 public:
  LampOutlineTracker(const Plane& picture, const Box& box, double row_rate)
      : row_rate_(row_rate), box_(box), shape_(box.height / box.width) {
    // It keeps the brightest of the levels that give about the outline that was discovered.
    constexpr float kAsGood = 0.95F;
    const BrightnessMap map = MapAround(picture, box);
    float best = 0;
    for (const int level : map.Levels()) {
      const std::optional<Box> outline = OutlineIn(map, level, picture, box);
      const float overlap = outline ? Iou(*outline, box) : 0;
      if (overlap > kAsGood * best) level_ = level;
      best = std::max(best, overlap);
    }
    level_ = std::min(level_, cvRound(map.Brightness(PixelsOf(box, AsMat(picture).size())) / 2));
  }

  vision::TrackResult Update(const Plane& picture) override {
    const Box expected{box_.x + across_, box_.y + down_, box_.width, box_.height};
    const std::optional<Box> outline =
        OutlineIn(MapAround(picture, expected), level_, picture, expected);
    if (!outline) return {box_, vision::TrackQuality::kLost};
    const float max_hidden = kMaxHiddenSeconds * static_cast<float>(row_rate_ / picture.height);
    const auto alike = [](float a, float b, float slack) {
      return a <= kMaxGrowth * b + slack && b <= kMaxGrowth * a + slack;
    };
    if (!alike(outline->width, box_.width, 0) ||
        !alike(outline->height, box_.height, 2 * max_hidden)) {
      box_ = expected;
      return {box_, vision::TrackQuality::kChanged};
    }

    Box box = *outline;
    shape_ = std::max(kShapeDecay * shape_, box.height / box.width);
    const float hidden = std::min(shape_ * box.width - box.height, max_hidden);
    box.y -= hidden / 2;
    box.height += hidden;
    across_ = (across_ + box.CentreX() - box_.CentreX()) / 2;
    down_ = (down_ + box.CentreY() - box_.CentreY()) / 2;
    box_ = Intersection(box, kWholePicture);
    return {box_, vision::TrackQuality::kGood};
  }

 private:
  [[nodiscard]] BrightnessMap MapAround(const Plane& picture, const Box& box) const {
    const cv::Rect2f rect = ToRect(box, AsMat(picture).size());
    return {picture,
            rect + cv::Size2f(2 * kSearchPx, 2 * kSearchPx) - cv::Point2f(kSearchPx, kSearchPx),
            row_rate_};
  }

  static std::optional<Box> OutlineIn(const BrightnessMap& map, int level, const Plane& picture,
                                      const Box& near) {
    const cv::Size size(picture.width, picture.height);
    const std::vector<BrightnessMap::Blob> blobs = map.BlobsAbove(level);
    const auto overlap = [&](const BrightnessMap::Blob& blob) {
      return Iou(ToBox(blob.rect, size), near);
    };
    const auto best = std::ranges::max_element(blobs, {}, overlap);
    if (best == blobs.end() || overlap(*best) == 0) return std::nullopt;
    return ToBox(map.Refine(best->rect, level), size);
  }

  double row_rate_;
  int level_ = 0;
  Box box_;
  float shape_;       // Height over width.
  float across_ = 0;  // For each frame.
  float down_ = 0;
};

}  // namespace

std::unique_ptr<vision::SingleObjectTracker> MakeLampOutlineTracker(const Plane& picture,
                                                                    const Box& box,
                                                                    double row_rate) {
  return std::make_unique<LampOutlineTracker>(picture, box, row_rate);
}

}  // namespace eyelid::addons
