#pragma once

// Heavy: include this from .cc files only.

#include <array>
#include <opencv2/core.hpp>
#include <vector>

#include "base/plane.h"

namespace eyelid::addons {

// Fills the dark bands of a picture that has been shrunk by this factor.
void CloseBands(cv::Mat& picture, int shrink, double row_rate);

// A part of a picture, shrunk and with its dark bands filled in, so that a lamp is one blob.
class BrightnessMap {
 public:
  struct Blob {
    cv::Rect rect;  // In the picture, to within a few pixels.
    double fill = 0;
  };

  // The picture must outlive it.
  BrightnessMap(const Plane& picture, const cv::Rect& window, double row_rate);

  // Brightnesses at which to look for blobs, from just over the background's upward.
  [[nodiscard]] std::array<int, 4> Levels() const;
  [[nodiscard]] std::vector<Blob> BlobsAbove(int level) const;
  // The same rectangle, to the pixel.
  [[nodiscard]] cv::Rect Refine(const cv::Rect& rect, int level) const;
  // Over a rectangle of the picture.
  [[nodiscard]] double Brightness(const cv::Rect& rect) const;

 private:
  cv::Mat picture_;
  cv::Rect window_;
  cv::Mat shrunk_;
  cv::Mat glow_;
};

}  // namespace eyelid::addons
