#include "vision/detect/resizing.h"

#include <opencv2/imgproc.hpp>

#include "base/opencv_view.h"

namespace eyelid::vision {
namespace {

constexpr double kMaxLongSidePx = 1333;

}  // namespace

Image Stretched(const Image& picture, int width_px, int height_px) {
  Image resized(std::max(1, width_px), std::max(1, height_px));
  cv::Mat target = AsMat(resized);
  cv::resize(AsMat(picture), target, target.size(), 0, 0,
             resized.pixels.size() < picture.pixels.size() ? cv::INTER_AREA : cv::INTER_LINEAR);
  return resized;
}

Image WithShortSide(const Image& picture, int short_side_px) {
  const auto [shorter, longer] = std::minmax(picture.width, picture.height);
  const double scale =
      std::min(static_cast<double>(short_side_px) / shorter, kMaxLongSidePx / longer);
  return Stretched(picture, cvRound(picture.width * scale), cvRound(picture.height * scale));
}

}  // namespace eyelid::vision
