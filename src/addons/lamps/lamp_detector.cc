#include "addons/lamps/lamp_detector.h"

#include <algorithm>

#include "addons/lamps/brightness_map.h"
#include "base/opencv_view.h"

namespace eyelid::addons {
namespace {

constexpr size_t kMaxStriped = 24;
constexpr size_t kMaxOthers = 8;
// Of its box. A disc fills 0.79, and a glow with ragged ends less.
constexpr double kMinFill = 0.4;
constexpr double kMinPlainFill = 0.7;
constexpr float kNestedShare = 0.7F;
// An outline this much dimmer than the blob within it is only what that lights up.
constexpr double kHaloBrightness = 0.3;
// A blob that is hardly brighter than the outline around it is only a part of that.
constexpr double kPartBrightness = 0.85;
// Of the brightest. With no stripes, what is dimmer is a lit surface and no lamp.
constexpr double kMinPlainBrightness = 0.5;
// A lamp with a sharp edge has one outline at several levels.
constexpr float kSameOutlineOverlap = 0.93F;
// With this many, a tone needs no more of its glow.
constexpr double kAmplePeriods = 6;

struct Spot : LampCandidate {
  double brightness = 0;
  double periods = 0;  // Of its tone.

  [[nodiscard]] bool Strong() const { return pattern >= Pattern::kCode; }
  [[nodiscard]] bool Holds(const Spot& other) const {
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

// Whether something within it is the better outline of a lamp.
bool IsSurround(const Spot& outer, const std::vector<Spot>& spots) {
  const Spot* first = nullptr;
  for (const Spot& inner : spots) {
    const auto repeats = [&](const Spot& twin) {
      return Iou(twin.box, inner.box) > kSameOutlineOverlap;
    };
    if (!outer.Holds(inner) || repeats(outer) || (outer.Strong() && !inner.Strong())) continue;
    if (std::ranges::count_if(spots, repeats) > 1) return true;
    if (outer.brightness >= kPartBrightness * inner.brightness) continue;
    if (outer.brightness < kHaloBrightness * inner.brightness || inner.periods >= kAmplePeriods ||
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
    const auto repeats = [&](const Spot& outer) {
      return ShareCovered(spot.box, outer.box) >= kNestedShare;
    };
    if (std::ranges::none_of(kept, repeats) && !IsSurround(spot, spots)) kept.push_back(spot);
  }
  std::ranges::stable_sort(kept, std::greater(), [](const Spot& spot) {
    return std::pair(spot.Strong(), spot.brightness);
  });
  const size_t striped = std::ranges::count_if(kept, &Spot::Strong);
  kept.resize(striped > kMaxStriped ? kMaxStriped : std::min(kept.size(), striped + kMaxOthers));
  return {kept.begin(), kept.end()};
}

}  // namespace eyelid::addons
