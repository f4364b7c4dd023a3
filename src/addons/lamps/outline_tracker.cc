#include "addons/lamps/outline_tracker.h"

#include <algorithm>
#include <optional>

#include "addons/lamps/brightness_map.h"
#include "base/opencv_view.h"

namespace eyelid::addons {
namespace {

// The lamp is searched for within this margin of its predicted box.
constexpr float kSearchPx = 32;
// A lamp whose size changes more between frames has merged with another, or is partly hidden.
constexpr float kMaxGrowth = 1.25F;
// Dark bands hide a lamp's top or bottom in most frames, so its aspect ratio is taken to be the
// tallest seen recently.
constexpr float kAspectDecay = 0.995F;
constexpr float kMaxHiddenSeconds = 0.5e-3F;

class LampOutlineTracker : public vision::SingleObjectTracker {
 public:
  LampOutlineTracker(const Plane& picture, const Box& box, double row_rate)
      : row_rate_(row_rate), box_(box), aspect_(box.height / box.width) {
    // The tracker uses the highest threshold that gives roughly the detected outline.
    constexpr float kMinShareOfBest = 0.95F;
    const BrightnessMap map = MapAround(picture, box);
    float best = 0;
    for (const int level : map.Levels()) {
      const std::optional<Box> outline = OutlineIn(map, level, picture, box);
      const float overlap = outline ? Iou(*outline, box) : 0;
      if (overlap > kMinShareOfBest * best) level_ = level;
      best = std::max(best, overlap);
    }
    level_ = std::min(level_, cvRound(map.Brightness(PixelsOf(box, AsMat(picture).size())) / 2));
  }

  vision::TrackResult Update(const Plane& picture) override {
    const Box expected{box_.x + velocity_x_, box_.y + velocity_y_, box_.width, box_.height};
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
    aspect_ = std::max(kAspectDecay * aspect_, box.height / box.width);
    const float hidden = std::min(aspect_ * box.width - box.height, max_hidden);
    box.y -= hidden / 2;
    box.height += hidden;
    velocity_x_ = (velocity_x_ + box.CentreX() - box_.CentreX()) / 2;
    velocity_y_ = (velocity_y_ + box.CentreY() - box_.CentreY()) / 2;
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
  float aspect_;          // The lamp's height divided by its width.
  float velocity_x_ = 0;  // The smoothed movement per frame, as a share of the picture.
  float velocity_y_ = 0;
};

}  // namespace

std::unique_ptr<vision::SingleObjectTracker> MakeLampOutlineTracker(const Plane& picture,
                                                                    const Box& box,
                                                                    double row_rate) {
  return std::make_unique<LampOutlineTracker>(picture, box, row_rate);
}

}  // namespace eyelid::addons
