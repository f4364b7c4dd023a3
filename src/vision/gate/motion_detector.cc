#include "vision/gate/motion_detector.h"

#include <opencv2/imgproc.hpp>

#include "base/opencv_view.h"

namespace eyelid::vision {
namespace {

// These are Frigate's defaults.
constexpr double kDarkShare = 0.04;
constexpr double kBrightShare = 0.96;
constexpr int kContrastFrames = 50;
constexpr double kChangedLevels = 30;
constexpr double kMinContourArea = 10;
constexpr double kBackgroundRate = 0.01;
constexpr double kCalibrationRate = 0.2;
constexpr int kLastingMotionFrames = 10;
constexpr double kLightningShare = 0.8;
constexpr double kCalmShare = 0.05;
constexpr size_t kMaxCalmContours = 4;

// The levels below which the dark and the bright shares of the picture lie.
cv::Vec2d LevelRange(const cv::Mat& luma) {
  std::array<int, 256> counts{};
  std::for_each(luma.datastart, luma.dataend, [&](uint8_t level) { ++counts[level]; });
  cv::Vec2d range;
  double share = 0;
  for (int level = 0; level < 256; ++level) {
    if (share <= kDarkShare) range[0] = level;
    if (share <= kBrightShare) range[1] = level;
    share += counts[level] / static_cast<double>(luma.total());
  }
  return range;
}

}  // namespace

struct MotionDetector::State {
  void Normalise(const Image& picture) {
    cv::cvtColor(AsMat(picture), luma, cv::COLOR_RGB2GRAY);
    if (background.size() != luma.size()) frames = 0;
    ranges[frames++ % kContrastFrames] = LevelRange(luma);
    const auto count = static_cast<int>(std::min<int64_t>(frames, kContrastFrames));
    cv::Vec2d mean;
    for (int i = 0; i < count; ++i) mean += ranges[i] / count;
    const double gain = 255 / std::max(mean[1] - mean[0], 1.0);
    luma.convertTo(luma, CV_8U, gain, -mean[0] * gain);
    cv::GaussianBlur(luma, luma, {3, 3}, 1);
    if (frames == 1) luma.convertTo(background, CV_32F);
  }

  cv::Mat luma;
  cv::Mat background;
  cv::Mat changed;
  std::vector<std::vector<cv::Point>> contours;
  std::array<cv::Vec2d, kContrastFrames> ranges;
  int64_t frames = 0;
  int motion_frames = 0;
  bool calibrating = false;
};

MotionDetector::MotionDetector() { Reset(); }
MotionDetector::~MotionDetector() = default;

void MotionDetector::Reset() { state_ = std::make_unique<State>(); }

CellMask MotionDetector::Detect(const Image& picture) {
  State& state = *state_;
  state.Normalise(picture);
  state.background.convertTo(state.changed, CV_8U);
  cv::absdiff(state.luma, state.changed, state.changed);
  cv::threshold(state.changed, state.changed, kChangedLevels, 255, cv::THRESH_BINARY);
  cv::dilate(state.changed, state.changed, {});
  cv::findContours(state.changed, state.contours, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);

  CellMask cells;
  size_t moving_contours = 0;
  double share = 0;
  for (const auto& contour : state.contours) {
    const double area = cv::contourArea(contour);
    share += area / static_cast<double>(state.luma.total());
    if (area <= kMinContourArea) continue;
    ++moving_contours;
    cells |= CellsUnder(ToBox(cv::boundingRect(contour), state.luma.size()));
  }
  if (share < kCalmShare && moving_contours <= kMaxCalmContours) state.calibrating = false;
  if (share > kLightningShare) state.calibrating = true;

  state.motion_frames = cells.any() ? std::min(state.motion_frames + 1, kLastingMotionFrames) : 0;
  if (cells.none() || state.motion_frames == kLastingMotionFrames) {
    cv::accumulateWeighted(state.luma, state.background,
                           state.calibrating ? kCalibrationRate : kBackgroundRate);
  }
  return state.calibrating ? CellMask() : cells;
}

}  // namespace eyelid::vision
