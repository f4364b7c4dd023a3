#pragma once

// Heavy: include this from .cc files only.

#include <opencv2/core.hpp>

#include "base/box.h"
#include "base/image.h"
#include "base/plane.h"

namespace eyelid::inline base {

// Our pictures are small. OpenCV's threads would gain nothing on them, and spin between calls.
inline bool MakeOpenCvSerial() noexcept {
  cv::setNumThreads(0);
  return true;
}
[[maybe_unused]] inline const bool kOpenCvIsSerial = MakeOpenCvSerial();

// Small pictures also gain nothing from Intel's IPP routines, each of which first probes the
// processor. In a virtual machine that takes a tenth of a second. The setting is per thread, so
// every AsMat() call applies it.
inline cv::Mat WithoutIpp(cv::Mat view) {
  cv::ipp::setUseIPP(false);
  return view;
}

// The matrix shares the image's pixels. OpenCV has no read-only matrix, so the caller must not
// write to a const image through it.
inline cv::Mat AsMat(const Image& image) {
  return WithoutIpp(
      {image.height, image.width, CV_8UC3, const_cast<uint8_t*>(image.pixels.data())});
}

inline cv::Mat AsMat(const Plane& plane) {
  return WithoutIpp(
      {plane.height, plane.width, CV_8UC1, const_cast<uint8_t*>(plane.levels.data())});
}

inline Box ToBox(const cv::Rect2f& rect, const cv::Size2f& picture) {
  return {.x = rect.x / picture.width,
          .y = rect.y / picture.height,
          .width = rect.width / picture.width,
          .height = rect.height / picture.height};
}

inline cv::Rect2f ToRect(const Box& box, const cv::Size2f& picture) {
  return {box.x * picture.width, box.y * picture.height, box.width * picture.width,
          box.height * picture.height};
}

// Returns the pixels of the picture that lie mostly inside the box.
inline cv::Rect PixelsOf(const Box& box, const cv::Size& picture) {
  const cv::Rect2f rect = ToRect(box, picture);
  return cv::Rect(cv::Point(rect.tl()), cv::Point(rect.br())) & cv::Rect({}, picture);
}

}  // namespace eyelid::inline base
