#include "addons/lamps/lamp_detector.h"

#include <algorithm>

#include "addons/lamps/brightness_map.h"
#include "base/opencv_view.h"

namespace eyelid::addons {
namespace {

constexpr size_t kMaxStriped = 24;
constexpr size_t kMaxOthers = 8;
// A blob must fill this share of its box. A disc fills 0.79, and a glow with ragged ends less.
constexpr double kMinFill = 0.4;
constexpr double kMinPlainFill = 0.7;
constexpr float kNestedShare = 0.7F;
// An outline this dim, relative to the blob within it, is only the area that the blob lights up.
constexpr double kHaloBrightness = 0.3;
// A blob that is hardly brighter than the outline around it is only a part of that outline.
constexpr double kPartBrightness = 0.85;
// A spot without stripes that is dimmer than this share of the brightest spot is a lit surface.
constexpr double kMinPlainBrightness = 0.5;
// A lamp with a sharp edge has the same outline at several thresholds.
constexpr float kSameOutlineOverlap = 0.93F;
// A spot with this many periods is enough to measure a tone, without the glow around it.
constexpr double kEnoughPeriods = 6;

struct Spot : LampCandidate {
  double brightness = 0;
  double periods = 0;  // The number of periods of its tone that the spot spans.

  [[nodiscard]] bool Strong() const { return pattern >= Pattern::kCode; }
  [[nodiscard]] bool Contains(const Spot& other) const {
    return other.box.Area() <= box.Area() && ShareCovered(other.box, box) >= kNestedShare;
  }
};

std::vector<Spot> FindSpots(const Plane& picture, double row_rate) {
  const cv::Size size(picture.width, picture.height);
  const BrightnessMap map(picture, {{}, size}, row_rate);
  std::vector<Spot> spots;
  for (const int level : map.Levels()) {
    for (const auto& [rect, fill] : map.BlobsAbove(level)) {
      if (fill < kMinFill) continue;
      const Box box = ToBox(map.Refine(rect, level), size);
      const Stripes stripes = ReadStripes(picture, box, row_rate);
      const Spot spot{{box, stripes.pattern},
                      map.Brightness(rect),
                      stripes.pattern == Pattern::kTone ? rect.height / stripes.period_rows : 0};
      if (spot.Strong() || (spot.pattern != Pattern::kTextured && fill >= kMinPlainFill))
        spots.push_back(spot);
    }
  }
  if (spots.empty()) return spots;
  const double brightest = std::ranges::max(spots, {}, &Spot::brightness).brightness;
  std::erase_if(spots, [&](const Spot& spot) {
    return spot.pattern == Pattern::kPlain && spot.brightness < kMinPlainBrightness * brightest;
  });
  return spots;
}

// Returns whether a spot within `outer` is a better outline of the lamp than `outer` is.
bool HasBetterInnerOutline(const Spot& outer, const std::vector<Spot>& spots) {
  const Spot* first = nullptr;
  for (const Spot& inner : spots) {
    const auto duplicates = [&](const Spot& other) {
      return Iou(other.box, inner.box) > kSameOutlineOverlap;
    };
    if (!outer.Contains(inner) || duplicates(outer) || (outer.Strong() && !inner.Strong()))
      continue;
    if (std::ranges::count_if(spots, duplicates) > 1) return true;
    if (outer.brightness >= kPartBrightness * inner.brightness) continue;
    if (outer.brightness < kHaloBrightness * inner.brightness || inner.periods >= kEnoughPeriods ||
        (inner.Strong() && !outer.Strong()))
      return true;
    if (first != nullptr && Iou(first->box, inner.box) == 0) return true;
    if (first == nullptr) first = &inner;
  }
  return false;
}

}  // namespace

std::vector<LampCandidate> DetectStripedLamps(const Plane& picture, double row_rate) {
  const std::vector<Spot> spots = FindSpots(picture, row_rate);
  std::vector<Spot> kept;
  for (const Spot& spot : spots) {
    const auto duplicates = [&](const Spot& outer) {
      return ShareCovered(spot.box, outer.box) >= kNestedShare;
    };
    if (std::ranges::none_of(kept, duplicates) && !HasBetterInnerOutline(spot, spots))
      kept.push_back(spot);
  }
  std::ranges::stable_sort(kept, std::greater(), [](const Spot& spot) {
    return std::pair(spot.Strong(), spot.brightness);
  });
  const size_t striped = std::ranges::count_if(kept, &Spot::Strong);
  kept.resize(striped > kMaxStriped ? kMaxStriped : std::min(kept.size(), striped + kMaxOthers));
  return {kept.begin(), kept.end()};
}

}  // namespace eyelid::addons
