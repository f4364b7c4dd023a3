#include "light/discovery.h"

#include <algorithm>

#include "core/opencv_view.h"
#include "light/glow_map.h"

namespace eyelid {
namespace {

constexpr size_t kMostStriped = 24;
constexpr size_t kMostOthers = 8;
// Of its box. A disc fills 0.79, and a glow with ragged ends less.
constexpr double kLeastFill = 0.4;
constexpr double kLeastPlainFill = 0.7;
constexpr float kNestedShare = 0.7F;
// An outline this much dimmer than the blob within it is only what that lights up.
constexpr double kHaloBrightness = 0.3;
// A blob that is hardly brighter than the outline around it is only a part of that.
constexpr double kPartBrightness = 0.85;
// Of the brightest. With no stripes, what is dimmer is a lit surface and no lamp.
constexpr double kLeastPlainBrightness = 0.5;
// A lamp with a sharp edge has one outline at several levels.
constexpr float kSameOutlineOverlap = 0.93F;
// With this many, a tone needs no more of its glow.
constexpr double kAmplePeriods = 6;

struct Spot : Glow {
  double brightness = 0;
  double periods = 0;  // Of its tone.

  [[nodiscard]] bool Strong() const { return pattern >= Pattern::kCode; }
  [[nodiscard]] bool Holds(const Spot& other) const {
    return other.box.Area() <= box.Area() && ShareCovered(other.box, box) >= kNestedShare;
  }
};

std::vector<Spot> FindSpots(const Plane& picture, double row_rate) {
  const cv::Size size(picture.width, picture.height);
  const GlowMap map(picture, {{}, size}, row_rate);
  std::vector<Spot> spots;
  for (const int level : map.Levels()) {
    for (const auto& [rect, fill] : map.BlobsAbove(level)) {
      if (fill < kLeastFill) continue;
      const Box box = ToBox(map.Sharpen(rect, level), size);
      const Stripes stripes = ReadStripes(picture, box, row_rate);
      const Spot spot{{box, stripes.pattern},
                      map.Brightness(rect),
                      stripes.pattern == Pattern::kTone ? rect.height / stripes.period_rows : 0};
      if (spot.Strong() || (spot.pattern != Pattern::kTextured && fill >= kLeastPlainFill))
        spots.push_back(spot);
    }
  }
  if (spots.empty()) return spots;
  const double brightest = std::ranges::max(spots, {}, &Spot::brightness).brightness;
  std::erase_if(spots, [&](const Spot& spot) {
    return spot.pattern == Pattern::kPlain && spot.brightness < kLeastPlainBrightness * brightest;
  });
  return spots;
}

// Whether something within it is the better outline of a lamp.
bool IsSurround(const Spot& outer, const std::vector<Spot>& spots) {
  const Spot* first = nullptr;
  for (const Spot& inner : spots) {
    const auto repeats = [&](const Spot& twin) {
      return Overlap(twin.box, inner.box) > kSameOutlineOverlap;
    };
    if (!outer.Holds(inner) || repeats(outer) || (outer.Strong() && !inner.Strong())) continue;
    if (std::ranges::count_if(spots, repeats) > 1) return true;
    if (outer.brightness >= kPartBrightness * inner.brightness) continue;
    if (outer.brightness < kHaloBrightness * inner.brightness || inner.periods >= kAmplePeriods ||
        (inner.Strong() && !outer.Strong()))
      return true;
    if (first != nullptr && Overlap(first->box, inner.box) == 0) return true;
    if (first == nullptr) first = &inner;
  }
  return false;
}

}  // namespace

std::vector<Glow> DiscoverStripes(const Plane& picture, double row_rate) {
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
  kept.resize(striped > kMostStriped ? kMostStriped : std::min(kept.size(), striped + kMostOthers));
  return {kept.begin(), kept.end()};
}

}  // namespace eyelid
