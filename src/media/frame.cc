#include "media/frame.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/opencv_view.h"
#include "media/ffmpeg.h"

namespace eyelid {
namespace {

// Real pixels are never this far from square; a header that says so is damaged.
constexpr double kMostPixelAspect = 4;
// The scaler's vector code writes whole registers, past the end of a row.
constexpr int kRowAlignment = 64;

}  // namespace

Size Frame::DisplaySize() const {
  Size size{.width = pixels->width, .height = pixels->height};
  const double aspect = av_q2d(pixels->sample_aspect_ratio);
  if (aspect > 1 / kMostPixelAspect && aspect < kMostPixelAspect) {
    size.width = static_cast<int>(std::ceil(size.width * aspect));
  }
  if (quarter_turns % 2 == 1) std::swap(size.width, size.height);
  return size;
}

Frame MakeFrame(const Image& image, Time time, int64_t number) {
  Owned<AVFrame> frame(av_frame_alloc());
  frame->format = AV_PIX_FMT_RGB24;
  frame->width = image.width;
  frame->height = image.height;
  Check(av_frame_get_buffer(frame.get(), 0), "cannot make a frame");
  AsMat(image).copyTo(
      cv::Mat(image.height, image.width, CV_8UC3, frame->data[0], frame->linesize[0]));
  return {.pixels = std::move(frame), .time = time, .number = number};
}

void Scaler::Deleter::operator()(SwsContext* context) const { sws_freeContext(context); }

void Scaler::Prepare(const AVFrame& source, Size size) {
  const std::array<int, 7> wanted = {source.width,      source.height, source.format,
                                     source.colorspace, size.width,    size.height,
                                     source.color_range};
  if (context_ && wanted == prepared_for_) return;
  SilenceFfmpeg();
  context_.reset(sws_getContext(source.width, source.height,
                                static_cast<AVPixelFormat>(source.format), size.width, size.height,
                                AV_PIX_FMT_RGB24, SWS_AREA | SWS_FULL_CHR_H_INT | SWS_ACCURATE_RND,
                                nullptr, nullptr, nullptr));
  if (!context_) throw std::runtime_error("its size or pixel format cannot be converted");
  const int* coefficients = sws_getCoefficients(source.colorspace);
  constexpr int kUnchanged = 1 << 16;
  sws_setColorspaceDetails(context_.get(), coefficients,
                           source.color_range == AVCOL_RANGE_JPEG ? 1 : 0, coefficients, 1, 0,
                           kUnchanged, kUnchanged);
  prepared_for_ = wanted;
}

void Scaler::Scale(const Frame& frame, Image& image) {
  const AVFrame& source = *frame.pixels;
  Size size{.width = image.width, .height = image.height};
  if (frame.quarter_turns % 2 == 1) std::swap(size.width, size.height);
  Prepare(source, size);

  const int stride = FFALIGN(size.width * Image::kChannels + kRowAlignment, kRowAlignment);
  scaled_.resize(static_cast<size_t>(stride) * size.height);
  const std::array<uint8_t*, 4> planes = {scaled_.data()};
  const std::array<int, 4> strides = {stride};
  Check(sws_scale(context_.get(), source.data, source.linesize, 0, source.height, planes.data(),
                  strides.data()),
        "cannot convert a frame");

  const cv::Mat scaled(size.height, size.width, CV_8UC3, scaled_.data(), stride);
  cv::Mat upright = AsMat(image);
  if (frame.quarter_turns == 0) {
    scaled.copyTo(upright);
  } else {
    cv::rotate(scaled, upright, cv::ROTATE_90_CLOCKWISE + frame.quarter_turns - 1);
  }
  if (frame.mirrored) cv::flip(upright, upright, 1);
}

Image ToImage(const Frame& frame, int longest_px) {
  const Size size = frame.DisplaySize();
  const double scale =
      std::min(1.0, longest_px / static_cast<double>(std::max(size.width, size.height)));
  const auto side = [&](int length) {
    return std::max(1, static_cast<int>(std::lround(length * scale)));
  };
  Image image(side(size.width), side(size.height));
  Scaler().Scale(frame, image);
  return image;
}

}  // namespace eyelid
