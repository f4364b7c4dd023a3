#include "learn/augment.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <utility>

#include "core/opencv_view.h"

namespace eyelid {
namespace {

constexpr int kLightColumns = 4;
constexpr int kLightRows = 3;
constexpr float kMostLightChange = 0.2F;
constexpr float kLeastGain = 0.45F;
constexpr float kMostGain = 1.3F;
constexpr float kMostTint = 0.08F;
constexpr float kMostShakePx = 0.3F;
constexpr int kMostSpecks = 4;
constexpr float kMostSpeckLevels = 80;
constexpr int kMostNoiseLevels = 5;
constexpr float kSmallestWindow = 0.75F;
constexpr float kLeastShareInWindow = 0.5F;

}  // namespace

void Relight(Image& thumbnail, Random& random) {
  const float change = random.Uniform(0, kMostLightChange);
  cv::Mat3f gains(kLightRows, kLightColumns);
  for (cv::Vec3f& gain : gains) gain = cv::Vec3f::all(1 + random.Uniform(-change, change));
  cv::Mat picture = AsMat(thumbnail);
  cv::resize(gains, gains, picture.size(), 0, 0, cv::INTER_LINEAR);
  cv::multiply(picture, gains, picture, 1, CV_8U);
}

void Expose(View& view, Random& random) {
  const float gain = random.Uniform(kLeastGain, kMostGain);
  cv::Mat3b table(1, 256);
  for (int channel = 0; channel < Image::kChannels; ++channel) {
    const double tinted = gain * (1 + random.Uniform(-kMostTint, kMostTint));
    for (int level = 0; level < table.cols; ++level) {
      table(level)[channel] = cv::saturate_cast<uint8_t>(level * tinted);
    }
  }
  cv::LUT(AsMat(view.thumbnail), table, AsMat(view.thumbnail));
  cv::LUT(AsMat(view.background), table, AsMat(view.background));
  cv::Mat(view.restlessness) *= gain;
}

void Shake(Image& thumbnail, Random& random) {
  const cv::Mat picture = AsMat(thumbnail);
  const cv::Point2f centre{
      (kThumbnailWidth - 1) / 2.0F + random.Uniform(-kMostShakePx, kMostShakePx),
      (kThumbnailHeight - 1) / 2.0F + random.Uniform(-kMostShakePx, kMostShakePx)};
  cv::getRectSubPix(picture.clone(), picture.size(), centre, picture);
}

void AddSpecks(Image& thumbnail, Random& random) {
  for (int specks = random.Integer(1, kMostSpecks); specks > 0; --specks) {
    const cv::Point corner{random.Integer(0, kThumbnailWidth - 2),
                           random.Integer(0, kThumbnailHeight - 2)};
    const cv::Size size{random.Integer(1, 2), 1};
    AsMat(thumbnail)(cv::Rect(corner, size)) +=
        cv::Scalar::all(random.Uniform(-kMostSpeckLevels, kMostSpeckLevels));
  }
}

void AddNoise(View& view, Random& random) {
  const int levels = random.Integer(1, kMostNoiseLevels);
  // Two frames of such noise differ by two thirds of its reach, on average.
  cv::Mat restlessness(view.restlessness);
  cv::max(restlessness, std::floor(levels * 2.0 / 3), restlessness);
  Image& thumbnail = view.thumbnail;
  for (size_t pixel = 0; pixel < thumbnail.pixels.size(); pixel += Image::kChannels) {
    const int noise = static_cast<int>((random.Next() & 0xff) * (2 * levels + 1) >> 8) - levels;
    for (size_t i = pixel; i < pixel + Image::kChannels; ++i) {
      thumbnail.pixels[i] = cv::saturate_cast<uint8_t>(thumbnail.pixels[i] + noise);
    }
  }
}

void Reframe(View& view, Targets& targets, Random& random) {
  const cv::Size size(kThumbnailWidth, kThumbnailHeight);
  const cv::Size kept = cv::Size2f(size) * random.Uniform(kSmallestWindow, 1);
  const cv::Rect rect(
      {random.Integer(0, size.width - kept.width), random.Integer(0, size.height - kept.height)},
      kept);
  const bool mirrored = random.Chance(0.5);
  for (const cv::Mat& plane : {AsMat(view.thumbnail), AsMat(view.background),
                               cv::Mat(size, CV_8U, view.restlessness.data())}) {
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
    if (ShareCovered(box, window) >= kLeastShareInWindow) {
      targets.AddSubject(moved(box));
    } else {
      targets.Ignore(moved(box));
    }
  }
}

void DropBackground(View& view) {
  view.background = view.thumbnail;
  std::ranges::fill(view.restlessness, 0);
}

}  // namespace eyelid
