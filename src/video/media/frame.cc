#include "video/media/frame.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "base/opencv_view.h"
#include "video/media/downscale.h"
#include "video/media/ffmpeg.h"
#include "video/media/skimmed_group.h"

extern "C" {
#include <libavutil/pixdesc.h>
}

namespace eyelid::video {
namespace {

// Real pixels are never this far from square; a header that says so is damaged.
constexpr double kMaxPixelAspect = 4;
// The scaler's vector code writes whole registers, past the end of a row.
constexpr int kRowAlignment = 64;
// A full-size frame with this many rows is downscaled later by its user, so its chroma needs no
// interpolation.
constexpr int kMinFastChromaRows = 720;
// The conversion without interpolation takes this many pixels at a time.
constexpr int kFastChromaStepPx = 8;
// From this factor on, DownscalePlane() does the first step, for which FFmpeg takes ten times as
// long.
constexpr int kMinDownscaleFactor = 3;
// A narrower picture is cheap to scale in one step.
constexpr int kMinWidthToDownscalePx = 160;

// These are the pixel formats that cameras write, each with the format that it becomes once all its
// planes have the same number of rows.
constexpr std::array<std::pair<AVPixelFormat, AVPixelFormat>, 6> kDownscaledFormats = {
    {{AV_PIX_FMT_YUV420P, AV_PIX_FMT_YUV422P},
     {AV_PIX_FMT_YUV422P, AV_PIX_FMT_YUV422P},
     {AV_PIX_FMT_YUV444P, AV_PIX_FMT_YUV444P},
     {AV_PIX_FMT_YUVJ420P, AV_PIX_FMT_YUVJ422P},
     {AV_PIX_FMT_YUVJ422P, AV_PIX_FMT_YUVJ422P},
     {AV_PIX_FMT_YUVJ444P, AV_PIX_FMT_YUVJ444P}}};

Owned<AVFrame> CopyOf(const cv::Mat& picture, AVPixelFormat format) {
  Owned<AVFrame> frame(av_frame_alloc());
  frame->format = format;
  frame->color_range = AVCOL_RANGE_JPEG;
  frame->width = picture.cols;
  frame->height = picture.rows;
  Check(av_frame_get_buffer(frame.get(), 0), "cannot make a frame");
  picture.copyTo(cv::Mat(picture.size(), picture.type(), frame->data[0], frame->linesize[0]));
  return frame;
}

// Returns one field of an interlaced frame, since both together show combing on whatever moves. The
// result borrows the frame's pixels.
AVFrame OneField(const AVFrame& whole) {
  constexpr int kRowsPerChromaPair = 4;
  AVFrame field = whole;
  if ((whole.flags & AV_FRAME_FLAG_INTERLACED) == 0 || whole.height < kRowsPerChromaPair)
    return field;
  field.height = whole.height / kRowsPerChromaPair * 2;
  for (int& stride : field.linesize) stride *= 2;
  return field;
}

PlaneView PlaneOf(const AVFrame& frame, int plane) {
  const AVPixFmtDescriptor& format = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
  return {frame.data[plane], frame.linesize[plane],
          AV_CEIL_RSHIFT(frame.width, plane > 0 ? format.log2_chroma_w : 0),
          AV_CEIL_RSHIFT(frame.height, plane > 0 ? format.log2_chroma_h : 0)};
}

// If `size` is far smaller than the frame, returns the frame with half its columns and the rows of
// `size`, with its pixels in `buffer`. Otherwise returns the frame unchanged.
AVFrame PartlyDownscaled(const AVFrame& large, Size size, std::vector<uint8_t>& buffer) {
  const auto* formats = std::ranges::find(kDownscaledFormats, large.format,
                                          [](const auto& pair) { return pair.first; });
  if (formats == kDownscaledFormats.end() || large.width < kMinDownscaleFactor * size.width ||
      large.height < kMinDownscaleFactor * size.height || large.width < kMinWidthToDownscalePx ||
      large.width > 2 * kMaxDownscaledWidthPx)
    return large;
  AVFrame small = large;
  small.format = formats->second;
  // The width is even, since chroma may have half as many columns.
  small.width = large.width / 4 * 2;
  small.height = size.height;
  const int stride = FFALIGN(small.width + kRowAlignment, kRowAlignment);
  const size_t plane_bytes = static_cast<size_t>(stride) * small.height;
  buffer.resize(Image::kChannels * plane_bytes);
  for (int plane = 0; plane < Image::kChannels; ++plane) {
    small.data[plane] = &buffer[plane * plane_bytes];
    small.linesize[plane] = stride;
    DownscalePlane(PlaneOf(large, plane), PlaneOf(small, plane));
  }
  return small;
}

}  // namespace

Frame Frame::Decoded() const {
  Frame frame = *this;
  if (skimmed) frame.pixels = skimmed->group->Decode(skimmed->stamp);
  frame.skimmed.reset();
  return frame;
}

Size Frame::DisplaySize() const {
  Size size{.width = pixels->width, .height = pixels->height};
  const double aspect = av_q2d(pixels->sample_aspect_ratio);
  if (aspect > 1 / kMaxPixelAspect && aspect < kMaxPixelAspect) {
    size.width = static_cast<int>(std::ceil(size.width * aspect));
  }
  if (quarter_turns % 2 == 1) std::swap(size.width, size.height);
  return size;
}

Size Frame::SizeWithin(int max_side_px) const {
  const Size size = DisplaySize();
  const double scale =
      std::min(1.0, max_side_px / static_cast<double>(std::max(size.width, size.height)));
  const auto side = [&](int length) {
    return std::max(1, static_cast<int>(std::lround(length * scale)));
  };
  return {side(size.width), side(size.height)};
}

Box Frame::Upright(Box stored) const {
  for (int turn = 0; turn < quarter_turns; ++turn)
    stored = {1 - stored.Bottom(), stored.x, stored.height, stored.width};
  if (mirrored) stored.x = 1 - stored.Right();
  return stored;
}

Frame MakeFrame(const Image& image, Time time, int64_t number) {
  return {.pixels = CopyOf(AsMat(image), AV_PIX_FMT_RGB24), .time = time, .number = number};
}

Frame MakeFrame(const Plane& brightness, Time time) {
  return {.pixels = CopyOf(AsMat(brightness), AV_PIX_FMT_GRAY8), .time = time};
}

void Scaler::Deleter::operator()(SwsContext* context) const { sws_freeContext(context); }

void Scaler::Prepare(const AVFrame& source, Size size, int flags) {
  const std::array<int, 8> wanted = {source.width,       source.height, source.format,
                                     source.colorspace,  size.width,    size.height,
                                     source.color_range, flags};
  if (context_ && wanted == prepared_for_) return;
  SilenceFfmpeg();
  context_.reset(sws_getContext(source.width, source.height,
                                static_cast<AVPixelFormat>(source.format), size.width, size.height,
                                AV_PIX_FMT_RGB24, flags, nullptr, nullptr, nullptr));
  if (!context_) throw std::runtime_error("its size or pixel format cannot be converted");
  const int* coefficients = sws_getCoefficients(source.colorspace);
  constexpr int kUnchanged = 1 << 16;
  sws_setColorspaceDetails(context_.get(), coefficients,
                           source.color_range == AVCOL_RANGE_JPEG ? 1 : 0, coefficients, 1, 0,
                           kUnchanged, kUnchanged);
  prepared_for_ = wanted;
}

int Scaler::Convert(const AVFrame& source, Size size, int flags) {
  Prepare(source, size, flags);
  const int stride = FFALIGN(size.width * Image::kChannels + kRowAlignment, kRowAlignment);
  scaled_.resize(static_cast<size_t>(stride) * size.height);
  const std::array<uint8_t*, 4> planes = {scaled_.data()};
  const std::array<int, 4> strides = {stride};
  Check(sws_scale(context_.get(), source.data, source.linesize, 0, source.height, planes.data(),
                  strides.data()),
        "cannot convert a frame");
  return stride;
}

void Scaler::ToBrightness(const Frame& frame, Plane& plane) {
  const AVFrame& source = *frame.pixels;
  const int stride = Convert(source, {source.width, source.height}, SWS_POINT);
  plane.Resize(source.width, source.height);
  std::vector<cv::Mat> colours;
  cv::split(cv::Mat(plane.height, plane.width, CV_8UC3, scaled_.data(), stride), colours);
  cv::Mat brightest = AsMat(plane);
  cv::max(colours[0], colours[1], brightest);
  cv::max(brightest, colours[2], brightest);
}

void Scaler::Scale(const Frame& frame, Image& image) {
  Size size{.width = image.width, .height = image.height};
  if (frame.quarter_turns % 2 == 1) std::swap(size.width, size.height);
  const AVFrame source = PartlyDownscaled(OneField(*frame.pixels), size, downscaled_);
  const bool fast_chroma = size == Size{source.width, source.height} &&
                           size.height >= kMinFastChromaRows && size.width % kFastChromaStepPx == 0;
  const int stride = Convert(
      source, size, fast_chroma ? SWS_AREA : SWS_AREA | SWS_FULL_CHR_H_INT | SWS_ACCURATE_RND);
  const cv::Mat scaled(size.height, size.width, CV_8UC3, scaled_.data(), stride);
  cv::Mat upright = AsMat(image);
  if (frame.quarter_turns == 0) {
    scaled.copyTo(upright);
  } else {
    cv::rotate(scaled, upright, cv::ROTATE_90_CLOCKWISE + frame.quarter_turns - 1);
  }
  if (frame.mirrored) cv::flip(upright, upright, 1);
}

Image ToImage(const Frame& frame, int max_side_px) {
  const Size size = frame.SizeWithin(max_side_px);
  Image image(size.width, size.height);
  Scaler().Scale(frame, image);
  return image;
}

}  // namespace eyelid::video
