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

// At a picture every quarter of an hour, this many reach back to the same hour yesterday.
constexpr size_t kMaxReferences = 100;
// The median of five leaves out whatever passes through two of them.
constexpr size_t kReferencesUsed = 5;
constexpr float kSignatureFloor = 8;

// Returns the logarithm of each cell's brightness, so that exposure only adds a constant.
CellScores BrightnessSignature(const Image& thumbnail) {
  CellScores signature = CellDifferences(thumbnail, BlankThumbnail());
  for (float& level : signature) level = std::log(level + kSignatureFloor);
  return signature;
}

float Distance(const CellScores& a, const CellScores& b) {
  constexpr float kExposureWeight = 0.2F;  // Exposure can be matched, though not without loss.
  const float exposure =
      (std::reduce(a.begin(), a.end()) - std::reduce(b.begin(), b.end())) / kCellCount;
  float distance = kExposureWeight * std::abs(exposure) * kCellCount;
  for (int cell = 0; cell < kCellCount; ++cell) distance += std::abs(a[cell] - b[cell] - exposure);
  return distance;
}

// Returns the per-pixel median, and leaves each pixel's values sorted across the pictures.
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
  const CellScores signature = BrightnessSignature(view.thumbnail);
  std::multimap<float, const Entry*> by_distance;
  for (const Entry& entry : entries_) {
    if (entry.number != number) by_distance.emplace(Distance(signature, entry.signature), &entry);
  }
  std::vector<cv::Mat> nearest;
  for (const Entry* entry : by_distance | std::views::values | std::views::take(kReferencesUsed)) {
    nearest.push_back(AsMat(MatchExposure(entry->thumbnail, view.thumbnail)).clone());
  }
  if (nearest.empty()) nearest.push_back(AsMat(view.thumbnail));
  Median(nearest).copyTo(AsMat(view.background));

  // Half the interquartile range stands in for the change between frames.
  const size_t quarter = nearest.size() / 4;
  cv::Mat spread;
  cv::extractChannel(nearest[nearest.size() - 1 - quarter] - nearest[quarter], spread,
                     Image::kGreen);
  cv::blur(spread, spread, {3, 3});
  spread.convertTo(cv::Mat(spread.size(), CV_8U, view.temporal_noise.data()), CV_8U, 0.5);
}

void ReferenceImages::Add(int64_t number, const Image& thumbnail) {
  Remove(number);
  entries_.push_back(
      {.number = number, .thumbnail = thumbnail, .signature = BrightnessSignature(thumbnail)});
  if (entries_.size() > kMaxReferences) entries_.pop_front();
}

void ReferenceImages::Remove(int64_t number) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.number == number; });
}

}  // namespace eyelid::vision
