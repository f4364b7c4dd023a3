#include "vision/gate/reference_images.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <opencv2/imgproc.hpp>
#include <ranges>

#include "base/opencv_view.h"
#include "vision/gate/input.h"

namespace eyelid::vision {
namespace {

// Reaches back to the same hour yesterday, at a picture every quarter of an hour.
constexpr size_t kMaxPages = 100;
// The median of five leaves out whatever passes through two of them.
constexpr size_t kPagesUsed = 5;
constexpr float kOutlineFloor = 8;

// Each cell's brightness, in logarithms, so that exposure only adds a constant.
CellScores Outline(const Image& thumbnail) {
  CellScores outline = CellDifferences(thumbnail, BlankThumbnail());
  for (float& level : outline) level = std::log(level + kOutlineFloor);
  return outline;
}

float Distance(const CellScores& a, const CellScores& b) {
  constexpr float kExposureWeight = 0.2F;  // Exposure can be matched, though not without loss.
  const float exposure =
      (std::reduce(a.begin(), a.end()) - std::reduce(b.begin(), b.end())) / kCellCount;
  float distance = kExposureWeight * std::abs(exposure) * kCellCount;
  for (int cell = 0; cell < kCellCount; ++cell) distance += std::abs(a[cell] - b[cell] - exposure);
  return distance;
}

// Leaves each pixel's values in order.
cv::Mat Median(std::vector<cv::Mat>& pictures) {
  for (size_t end = pictures.size(); end > 1; --end) {
    for (size_t i = 1; i < end; ++i) {
      const cv::Mat lower = cv::min(pictures[i - 1], pictures[i]);
      pictures[i] = cv::max(pictures[i - 1], pictures[i]);
      pictures[i - 1] = lower;
    }
  }
  return pictures[pictures.size() / 2];
}

}  // namespace

void ReferenceImages::EstimateBackground(int64_t number, View& view) const {
  const CellScores outline = Outline(view.thumbnail);
  std::multimap<float, const Entry*> by_distance;
  for (const Entry& page : pages_) {
    if (page.number != number) by_distance.emplace(Distance(outline, page.outline), &page);
  }
  std::vector<cv::Mat> likes;
  for (const Entry* page : by_distance | std::views::values | std::views::take(kPagesUsed)) {
    likes.push_back(AsMat(MatchExposure(page->thumbnail, view.thumbnail)).clone());
  }
  if (likes.empty()) likes.push_back(AsMat(view.thumbnail));
  Median(likes).copyTo(AsMat(view.background));

  // Half the spread between the middle values plays the part of the change between frames.
  const size_t quarter = likes.size() / 4;
  cv::Mat spread;
  cv::extractChannel(likes[likes.size() - 1 - quarter] - likes[quarter], spread, Image::kGreen);
  cv::blur(spread, spread, {3, 3});
  spread.convertTo(cv::Mat(spread.size(), CV_8U, view.temporal_noise.data()), CV_8U, 0.5);
}

void ReferenceImages::Add(int64_t number, const Image& thumbnail) {
  Remove(number);
  pages_.push_back({.number = number, .thumbnail = thumbnail, .outline = Outline(thumbnail)});
  if (pages_.size() > kMaxPages) pages_.pop_front();
}

void ReferenceImages::Remove(int64_t number) {
  std::erase_if(pages_, [&](const Entry& page) { return page.number == number; });
}

}  // namespace eyelid::vision
