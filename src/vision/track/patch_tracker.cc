#include "vision/track/patch_tracker.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

namespace eyelid::vision {
namespace {

// A target is stretched to a square of this many samples a side.
constexpr int kPatch = 16;
// The search extends this many samples each way. At five frames a second, a walker covers half its
// width in each frame.
constexpr int kSearchRadius = 14;
constexpr int kShifts = 2 * kSearchRadius + 1;
// The patch takes in a little more than the box, so that the outline counts.
constexpr float kContext = 1.2F;
// A box smaller than this, in pixels, has too little detail to be matched.
constexpr float kMinSidePx = 6;
// The standard deviation of the Gaussian weights, in sides of the patch. The corners of a box are
// mostly background.
constexpr float kSpread = 0.35F;
// The variance of noise, in squared levels. Adding it makes two flat patches match, whatever their
// noise.
constexpr float kPatchNoiseVariance = 4;
// The correlation penalty at the edge of the search, so that a similar object there does not win.
constexpr float kDistanceCost = 0.3F;
constexpr float kGrowthStep = 1.05F;
// Another size must gain this much correlation, or noise would make the box grow and shrink.
constexpr float kGrowthCost = 0.005F;
constexpr float kMaxBoxSide = 1.5F;      // The limit is in sides of the picture.
constexpr float kAppearanceRate = 0.4F;  // The share of the appearance that each frame replaces.
constexpr float kInertia = 0.5F;         // The share of the velocity that each frame keeps.
// A target is lost below the first correlation, with its recent appearance. It has changed below
// the second, with its appearance when it was detected.
constexpr float kLostBelow = 0.5F;
constexpr float kChangedBelow = 0.5F;

template <int Side>
using Samples = std::array<std::array<float, Side>, Side>;
using Patch = Samples<kPatch>;

// Returns Gaussian weights for a patch, which sum to one.
const Patch& Weights() {
  static const Patch weights = [] {
    Patch gaussian{};
    float total = 0;
    const auto along = [](int index) {
      const float offset = (static_cast<float>(index) - (kPatch - 1) / 2.0F) / (kSpread * kPatch);
      return std::exp(-offset * offset / 2);
    };
    for (int y = 0; y < kPatch; ++y) {
      for (int x = 0; x < kPatch; ++x) total += gaussian[y][x] = along(x) * along(y);
    }
    for (auto& row : gaussian) {
      for (float& weight : row) weight /= total;
    }
    return gaussian;
  }();
  return weights;
}

// Where the samples along one axis fall. Each has two taps, against aliasing in a large box.
template <int Side>
struct Axis {
  struct Tap {
    int low = 0;
    int high = 0;
    float share = 0;  // The interpolation weight of the higher pixel.
  };

  Axis(float centre, float length, int pixels) {
    const auto size = static_cast<float>(pixels);
    const float step = StepOf(length, pixels) * size;
    for (int i = 0; i < 2 * Side; ++i) {
      const float offset = (static_cast<float>(i - Side) + 0.5F) / 2;
      const float place = std::clamp(centre * size + offset * step - 0.5F, 0.0F, size - 1);
      const int low = static_cast<int>(place);
      taps[i] = {low, std::min(low + 1, pixels - 1), place - static_cast<float>(low)};
    }
  }
  // The distance between samples, as a share of the picture.
  static float StepOf(float length, int pixels) {
    return std::max(kContext * length, kMinSidePx / static_cast<float>(pixels)) / kPatch;
  }

  std::array<Tap, size_t{2} * Side> taps;
};

template <int Side>
Samples<Side> Sample(const Plane& picture, const Box& box) {
  const Axis<Side> across(box.CentreX(), box.width, picture.width);
  const Axis<Side> down(box.CentreY(), box.height, picture.height);
  Samples<Side> samples{};
  for (int y = 0; y < 2 * Side; ++y) {
    const auto [top, bottom, lower] = down.taps[y];
    const uint8_t* above = picture.Row(top);
    const uint8_t* below = picture.Row(bottom);
    for (int x = 0; x < 2 * Side; ++x) {
      const auto [left, right, further] = across.taps[x];
      const auto mix = [](float a, float b, float share) { return a + (b - a) * share; };
      samples[y / 2][x / 2] += mix(mix(above[left], above[right], further),
                                   mix(below[left], below[right], further), lower) /
                               4;
    }
  }
  return samples;
}

// The weighted correlations of an appearance with a larger square, at each shift within that
// square.
template <int Side>
Samples<Side - kPatch + 1> Correlate(const Patch& appearance, const Samples<Side>& square) {
  constexpr int kCount = Side - kPatch + 1;
  const Patch& weights = Weights();
  float mean = 0;
  float power = 0;
  for (int y = 0; y < kPatch; ++y) {
    for (int x = 0; x < kPatch; ++x) {
      mean += weights[y][x] * appearance[y][x];
      power += weights[y][x] * appearance[y][x] * appearance[y][x];
    }
  }
  const float variance = power - mean * mean;
  Samples<kCount> correlations{};
  for (int down = 0; down < kCount; ++down) {
    std::array<float, kCount> means{};
    std::array<float, kCount> powers{};
    std::array<float, kCount> products{};
    for (int cell = 0; cell < kPatch * kPatch; ++cell) {
      const int y = cell / kPatch;
      const int x = cell % kPatch;
      const float weight = weights[y][x];
      const float deviation = appearance[y][x] - mean;
      const float* levels = &square[down + y][x];
      for (int across = 0; across < kCount; ++across) {
        const float weighed = weight * levels[across];
        means[across] += weighed;
        powers[across] += weighed * levels[across];
        products[across] += weighed * deviation;
      }
    }
    for (int across = 0; across < kCount; ++across) {
      const float other = powers[across] - means[across] * means[across];
      correlations[down][across] =
          (products[across] + kPatchNoiseVariance) /
          std::sqrt((variance + kPatchNoiseVariance) * (other + kPatchNoiseVariance));
    }
  }
  return correlations;
}

float PatchCorrelation(const Patch& a, const Patch& b) { return Correlate<kPatch>(a, b)[0][0]; }

// The offset from the middle of three values to the peak of a parabola through them.
float PeakOffset(float before, float peak, float after) {
  const float curvature = 2 * peak - before - after;
  return curvature > 0 ? std::clamp((after - before) / (2 * curvature), -0.5F, 0.5F) : 0;
}

class PatchTracker : public SingleObjectTracker {
 public:
  PatchTracker(const Plane& picture, const Box& box)
      : box_(box),
        first_appearance_(Sample<kPatch>(picture, box)),
        appearance_(first_appearance_) {}

  TrackResult Update(const Plane& picture) override {
    const Box moved = Search(picture);
    Box box = moved;
    Patch patch = Sample<kPatch>(picture, box);
    float best = PatchCorrelation(appearance_, patch);
    for (const float growth : {1 / kGrowthStep, kGrowthStep}) {
      const Box resized = moved.Scaled(growth);
      const Patch other = Sample<kPatch>(picture, resized);
      const float correlation = PatchCorrelation(appearance_, other) - kGrowthCost;
      if (correlation > best) std::tie(best, box, patch) = std::tuple(correlation, resized, other);
    }
    const bool in_view =
        ShareCovered(box, kWholePicture) >= 0.5F && std::max(box.width, box.height) <= kMaxBoxSide;
    if (best < kLostBelow || !in_view) return {box_, TrackQuality::kLost};

    velocity_x_ = std::lerp(box.CentreX() - box_.CentreX(), velocity_x_, kInertia);
    velocity_y_ = std::lerp(box.CentreY() - box_.CentreY(), velocity_y_, kInertia);
    box_ = box;
    for (int y = 0; y < kPatch; ++y) {
      for (int x = 0; x < kPatch; ++x)
        appearance_[y][x] += kAppearanceRate * (patch[y][x] - appearance_[y][x]);
    }
    return {box, PatchCorrelation(first_appearance_, patch) < kChangedBelow ? TrackQuality::kChanged
                                                                            : TrackQuality::kGood};
  }

 private:
  [[nodiscard]] Box Search(const Plane& picture) const {
    Box box{box_.x + velocity_x_, box_.y + velocity_y_, box_.width, box_.height};
    constexpr int kSurround = kPatch + 2 * kSearchRadius;
    const Samples<kShifts> scores =
        Correlate<kSurround>(appearance_, Sample<kSurround>(picture, box));
    int row = kSearchRadius;
    int column = kSearchRadius;
    float best = scores[row][column];
    for (int y = 1; y + 1 < kShifts; ++y) {
      for (int x = 1; x + 1 < kShifts; ++x) {
        const int squared =
            (x - kSearchRadius) * (x - kSearchRadius) + (y - kSearchRadius) * (y - kSearchRadius);
        const float score = scores[y][x] - kDistanceCost * static_cast<float>(squared) /
                                               (kSearchRadius * kSearchRadius);
        if (score > best) std::tie(best, row, column) = std::tuple(score, y, x);
      }
    }
    const float peak = scores[row][column];
    box.x += Axis<kPatch>::StepOf(box.width, picture.width) *
             (static_cast<float>(column - kSearchRadius) +
              PeakOffset(scores[row][column - 1], peak, scores[row][column + 1]));
    box.y += Axis<kPatch>::StepOf(box.height, picture.height) *
             (static_cast<float>(row - kSearchRadius) +
              PeakOffset(scores[row - 1][column], peak, scores[row + 1][column]));
    return box;
  }

  Box box_;
  float velocity_x_ = 0;  // The velocity is in shares of the picture per frame.
  float velocity_y_ = 0;
  Patch first_appearance_;
  Patch appearance_;
};

}  // namespace

std::unique_ptr<SingleObjectTracker> MakePatchTracker(const Plane& picture, const Box& box) {
  return std::make_unique<PatchTracker>(picture, box);
}

}  // namespace eyelid::vision
