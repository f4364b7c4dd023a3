#include "addons/lamps/brightness_map.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "base/opencv_view.h"

namespace eyelid::addons {
namespace {

constexpr int kShrink = 4;
// A dark band may last a little longer than the dark half of a 1 kHz tone.
constexpr double kMaxDarkSeconds = 0.55e-3;
// Stripes too fine to survive shrinking leave a slow ripple, which needs filling too.
constexpr double kMinClosedRows = 26;
// The dimmest real lamps that we have stand about 30 levels over black.
constexpr int kMinLampContrast = 20;
constexpr int kMinBlobCells = 3;  // A blob's minimum width and height, in shrunk pixels.

}  // namespace

void CloseBands(cv::Mat& picture, int shrink, double row_rate) {
  const int rows = cvCeil(std::max(kMaxDarkSeconds * row_rate, kMinClosedRows) / shrink) | 1;
  // The padding is dark, because otherwise a lamp near the edge would be stretched out to it.
  cv::Mat padded;
  cv::copyMakeBorder(picture, padded, rows, rows, 0, 0, cv::BORDER_CONSTANT | cv::BORDER_ISOLATED,
                     0);
  cv::morphologyEx(padded, padded, cv::MORPH_CLOSE, cv::Mat::ones(rows, 1, CV_8U));
  picture = padded.rowRange(rows, rows + picture.rows);
}

BrightnessMap::BrightnessMap(const Plane& picture, const cv::Rect& window, double row_rate)
    : picture_(AsMat(picture)), window_(window & cv::Rect(0, 0, picture.width, picture.height)) {
  const cv::Size size = window_.size() / kShrink;
  if (size.empty()) return;
  window_ = {window_.tl(), size * kShrink};
  // OpenCV has SIMD code for halving but not for quartering, so the window is halved twice.
  cv::Mat half;
  cv::resize(picture_(window_), half, size * 2, 0, 0, cv::INTER_AREA);
  cv::resize(half, shrunk_, size, 0, 0, cv::INTER_AREA);
  closed_ = shrunk_;
  CloseBands(closed_, kShrink, row_rate);
}

std::array<int, 4> BrightnessMap::Levels() const {
  // A lamp may fill the picture, so the background is the lower quartile and not the median.
  std::array<size_t, UINT8_MAX + 1> counts{};
  for (size_t i = 0; i < shrunk_.total(); ++i) ++counts[shrunk_.data[i]];
  int floor = 0;
  for (size_t below = counts[0]; below < shrunk_.total() / 4;) below += counts[++floor];
  return {floor + kMinLampContrast, floor + 2 * kMinLampContrast, floor + 4 * kMinLampContrast,
          floor + 8 * kMinLampContrast};
}

std::vector<BrightnessMap::Blob> BrightnessMap::BlobsAbove(int level) const {
  if (closed_.empty()) return {};
  std::vector<std::vector<cv::Point>> outlines;
  cv::findContours(closed_ > level, outlines, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE);
  std::vector<Blob> blobs;
  for (const std::vector<cv::Point>& outline : outlines) {
    const cv::Rect cells = cv::boundingRect(outline);
    // A hole's contour runs in the opposite direction, so its area is negative here.
    const double area = -cv::contourArea(outline, true);
    if (area <= 0 || std::min(cells.width, cells.height) < kMinBlobCells) continue;
    blobs.push_back({.rect = {window_.tl() + cells.tl() * kShrink, cells.size() * kShrink},
                     .fill = area / ((cells.width - 1) * (cells.height - 1))});
  }
  return blobs;
}

cv::Rect BrightnessMap::Refine(const cv::Rect& rect, int level) const {
  constexpr int kRun = 8;  // This many pixels along an edge are averaged, to suppress noise.
  const cv::Rect search_area =
      (rect + cv::Size(2 * kShrink, 2 * kShrink) - cv::Point(kShrink, kShrink)) &
      cv::Rect({}, picture_.size());
  const auto lit = [&](cv::Point start, cv::Point step, int length) {
    for (int run = 0; run + kRun <= length; run += kRun / 2) {
      int sum = 0;
      for (int i = run; i < run + kRun; ++i) sum += picture_.at<uint8_t>(start + step * i);
      if (sum > kRun * level) return true;
    }
    return false;
  };
  const auto row_lit = [&](int y) { return lit({rect.x, y}, {1, 0}, rect.width); };
  const auto column_lit = [&](int x) { return lit({x, rect.y}, {0, 1}, rect.height); };
  cv::Point first = search_area.tl();
  cv::Point end = search_area.br();
  while (first.y < rect.y + kShrink && !row_lit(first.y)) ++first.y;
  while (end.y > rect.br().y - kShrink && !row_lit(end.y - 1)) --end.y;
  while (first.x < rect.x + kShrink && !column_lit(first.x)) ++first.x;
  while (end.x > rect.br().x - kShrink && !column_lit(end.x - 1)) --end.x;
  return {first, end};
}

double BrightnessMap::Brightness(const cv::Rect& rect) const {
  const cv::Rect cells((rect.tl() - window_.tl()) / kShrink, rect.size() / kShrink);
  return cv::mean(closed_(cells & cv::Rect({}, closed_.size())))[0];
}

}  // namespace eyelid::addons
