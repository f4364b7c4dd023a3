#include "vision/train/augment.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <utility>

#include "base/opencv_view.h"

namespace eyelid::vision {
namespace {

constexpr int kLightColumns = 4;
constexpr int kLightRows = 3;
constexpr float kMaxLightChange = 0.2F;
constexpr float kMinGain = 0.45F;
constexpr float kMaxGain = 1.3F;
constexpr float kMaxTint = 0.08F;
constexpr float kMaxShakePx = 0.3F;
constexpr int kMaxSmallBlobs = 4;
constexpr float kMaxSmallBlobLevels = 80;
constexpr int kMaxNoiseLevels = 5;
constexpr float kMinWindowShare = 0.75F;
constexpr float kMinShareInWindow = 0.5F;

// Gains are in fixed point, with few enough bits that the compiler can multiply in 16 bits.
constexpr float kUnitGain = 128;
constexpr size_t kRowValues = size_t{kThumbnailWidth} * Image::kChannels;
using RowGains = std::array<uint16_t, kRowValues>;

void Multiply(const RowGains& gains, uint8_t* row) {
  constexpr auto kUnit = static_cast<uint16_t>(kUnitGain);
  for (size_t i = 0; i < kRowValues; ++i) {
    const auto level =
        static_cast<int16_t>(static_cast<uint16_t>(row[i] * gains[i] + kUnit / 2) / kUnit);
    row[i] = std::min<int16_t>(level, UINT8_MAX);
  }
}

// Returns the evenly spaced knot before a pixel, and the pixel's share of the way to the next knot.
std::pair<int, float> BetweenKnots(int pixel, int pixels, int knots) {
  const float place = std::clamp(
      (static_cast<float>(pixel) + 0.5F) * static_cast<float>(knots) / static_cast<float>(pixels) -
          0.5F,
      0.0F, static_cast<float>(knots - 1));
  const int before = std::min(static_cast<int>(place), knots - 2);
  return {before, place - static_cast<float>(before)};
}

}  // namespace

void AddLightPatch(Image& thumbnail, Random& random) {
  const float change = random.Uniform(0, kMaxLightChange);
  std::array<std::array<float, kRowValues>, kLightRows> rows{};
  for (auto& row : rows) {
    std::array<float, kLightColumns> knots{};
    for (float& knot : knots) knot = kUnitGain * (1 + random.Uniform(-change, change));
    for (int x = 0; x < kThumbnailWidth; ++x) {
      const auto [left, along] = BetweenKnots(x, kThumbnailWidth, kLightColumns);
      std::fill_n(&row[size_t{Image::kChannels} * x], Image::kChannels,
                  std::lerp(knots[left], knots[left + 1], along) + 0.5F);
    }
  }
  for (int y = 0; y < kThumbnailHeight; ++y) {
    const auto [above, along] = BetweenKnots(y, kThumbnailHeight, kLightRows);
    RowGains gains{};
    for (size_t i = 0; i < kRowValues; ++i)
      gains[i] =
          static_cast<uint16_t>(rows[above][i] + along * (rows[above + 1][i] - rows[above][i]));
    Multiply(gains, thumbnail.At(0, y));
  }
}

void VaryExposure(View& view, Random& random) {
  const float gain = random.Uniform(kMinGain, kMaxGain);
  RowGains gains{};
  for (size_t i = 0; i < kRowValues; ++i) {
    gains[i] = i < Image::kChannels
                   ? cvRound(kUnitGain * gain * (1 + random.Uniform(-kMaxTint, kMaxTint)))
                   : gains[i - Image::kChannels];
  }
  for (int y = 0; y < kThumbnailHeight; ++y) {
    Multiply(gains, view.thumbnail.At(0, y));
    Multiply(gains, view.background.At(0, y));
  }
  cv::Mat(view.temporal_noise) *= gain;
}

void AddCameraShake(Image& thumbnail, Random& random) {
  const cv::Mat picture = AsMat(thumbnail);
  const cv::Point2f centre{
      (kThumbnailWidth - 1) / 2.0F + random.Uniform(-kMaxShakePx, kMaxShakePx),
      (kThumbnailHeight - 1) / 2.0F + random.Uniform(-kMaxShakePx, kMaxShakePx)};
  cv::getRectSubPix(picture.clone(), picture.size(), centre, picture);
}

void AddSmallBlobs(Image& thumbnail, Random& random) {
  for (int blobs = random.Integer(1, kMaxSmallBlobs); blobs > 0; --blobs) {
    const cv::Point corner{random.Integer(0, kThumbnailWidth - 2),
                           random.Integer(0, kThumbnailHeight - 2)};
    const cv::Size size{random.Integer(1, 2), 1};
    AsMat(thumbnail)(cv::Rect(corner, size)) +=
        cv::Scalar::all(random.Uniform(-kMaxSmallBlobLevels, kMaxSmallBlobLevels));
  }
}

void AddNoise(View& view, Random& random) {
  const int levels = random.Integer(1, kMaxNoiseLevels);
  // Two frames of such noise differ by two thirds of its amplitude, on average.
  cv::Mat temporal_noise(view.temporal_noise);
  cv::max(temporal_noise, std::floor(levels * 2.0 / 3), temporal_noise);
  for (int y = 0; y < kThumbnailHeight; ++y) {
    std::array<int16_t, kRowValues> noise{};
    uint64_t bytes = 0;
    for (size_t x = 0; x < kThumbnailWidth; ++x, bytes >>= 8) {
      if (x % sizeof(bytes) == 0) bytes = random.Next();
      std::fill_n(&noise[x * Image::kChannels], Image::kChannels,
                  static_cast<int>((bytes & 0xff) * (2 * levels + 1) >> 8) - levels);
    }
    uint8_t* row = view.thumbnail.At(0, y);
    for (size_t i = 0; i < kRowValues; ++i)
      row[i] = std::clamp<int16_t>(static_cast<int16_t>(row[i] + noise[i]), 0, UINT8_MAX);
  }
}

void FlipAndZoom(View& view, Targets& targets, Random& random) {
  const cv::Size size(kThumbnailWidth, kThumbnailHeight);
  const cv::Size kept = cv::Size2f(size) * random.Uniform(kMinWindowShare, 1);
  const cv::Rect rect(
      {random.Integer(0, size.width - kept.width), random.Integer(0, size.height - kept.height)},
      kept);
  const bool mirrored = random.Chance(0.5);
  for (const cv::Mat& plane : {AsMat(view.thumbnail), AsMat(view.background),
                               cv::Mat(size, CV_8U, view.temporal_noise.data())}) {
    cv::resize(plane(rect).clone(), plane, size);
    if (mirrored) cv::flip(plane, plane, 1);
  }
  const Box window = ToBox(rect, size);
  const auto moved = [&](const Box& box) {
    Box inside = IntoWindow(Intersection(box, window), window);
    if (mirrored) inside.x = 1 - inside.Right();
    return inside;
  };
  const Targets before = std::exchange(targets, {});
  for (const Box& box : before.ignored) targets.Ignore(moved(box));
  for (const Box& box : before.subjects) {
    if (ShareCovered(box, window) >= kMinShareInWindow) {
      targets.AddSubject(moved(box));
    } else {
      targets.Ignore(moved(box));
    }
  }
}

void DropBackground(View& view) {
  view.background = view.thumbnail;
  std::ranges::fill(view.temporal_noise, 0);
}

}  // namespace eyelid::vision
