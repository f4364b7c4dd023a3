#pragma once

// This header includes OpenCV, so include it from .cc files only.

#include <array>
#include <opencv2/core.hpp>
#include <vector>

#include "base/plane.h"

namespace eyelid::addons {

// Fills the dark bands of a picture that has been shrunk by this factor.
void CloseBands(cv::Mat& picture, int shrink, double row_rate);

// A window of a picture, shrunk and with its dark bands filled in, so that a lamp is one blob.
class BrightnessMap {
 public:
  struct Blob {
    cv::Rect rect;  // The bounding box in the whole picture, to within a few pixels.
    double fill = 0;
  };

  // The picture must outlive the map.
  BrightnessMap(const Plane& picture, const cv::Rect& window, double row_rate);

  // Returns the thresholds at which to look for blobs, from just above the background upward.
  [[nodiscard]] std::array<int, 4> Levels() const;
  [[nodiscard]] std::vector<Blob> BlobsAbove(int level) const;
  // Refines a blob's rectangle to the pixel, using the full-size picture.
  [[nodiscard]] cv::Rect Refine(const cv::Rect& rect, int level) const;
  // Returns the mean brightness, with dark bands filled in, over a rectangle of the picture.
  [[nodiscard]] double Brightness(const cv::Rect& rect) const;

 private:
  cv::Mat picture_;
  cv::Rect window_;
  cv::Mat shrunk_;
  cv::Mat closed_;
};

}  // namespace eyelid::addons
