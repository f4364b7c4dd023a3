#include "vision/train/paste.h"

#include <opencv2/imgproc.hpp>

#include "base/opencv_view.h"

namespace eyelid::vision {
namespace {

// The default teacher finds people down to a thirtieth of the picture's height.
constexpr float kMinBlobPx = 3.6F;
// A fainter paste is like noise or a shadow, and would teach the gate to fire on those.
constexpr double kMinContrastLevels = 6;
constexpr double kContrastPerNoiseLevel = 4;
constexpr double kMinVisibleShare = 0.4;  // Subjects enter from the edge.
constexpr double kGreyChance = 0.5;  // Grey suits dull clothes, fur, and everything under infrared.
constexpr double kFadeChance = 0.5;
// A paste shows clearly with this many times the minimum contrast, and the area of a walker a tenth
// as tall as the view.
constexpr float kClearContrast = 2;
constexpr int kClearAreaPx = 30;
constexpr double kCamouflageChance = 0.2;
constexpr double kCamouflage = 0.75;
// A crop's pixel belongs to its subject wholly once it differs from the background by this much.
constexpr float kSolidLevels = 20;

cv::Size ThumbnailSize() { return {kThumbnailWidth, kThumbnailHeight}; }

float LogUniform(float low, float high, Random& random) {
  return std::exp(random.Uniform(std::log(low), std::log(high)));
}

cv::Scalar RandomColour(Random& random) {
  const float grey = random.Uniform(0, 255);
  const float spread = random.Chance(kGreyChance) ? 10 : 110;
  cv::Scalar colour;
  for (int channel = 0; channel < Image::kChannels; ++channel) {
    colour[channel] = grey + random.Uniform(-spread, spread);
  }
  return colour;
}

cv::Point RandomPixel(const CellMask& cells, Random& random) {
  while (true) {
    const int x = random.Integer(0, kThumbnailWidth - 1);
    const int y = random.Integer(0, kThumbnailHeight - 1);
    if (cells[y / kCellPx * kCellColumns + x / kCellPx]) return {x, y};
  }
}

Cutout ToCutout(const cv::Mat& patch, const cv::Mat1f& opacity) {
  Cutout cutout{.colours = {patch.cols, patch.rows}, .opacity = {opacity.begin(), opacity.end()}};
  patch.copyTo(AsMat(cutout.colours));
  return cutout;
}

cv::Rect PixelRect(const Box& box) {
  const GridRect rect = PixelsUnder(box);
  return {rect.left, rect.top, rect.right - rect.left, rect.bottom - rect.top};
}

cv::Mat OpacityOf(const View& source, const cv::Rect& rect) {
  cv::Mat difference;
  cv::absdiff(AsMat(source.thumbnail)(rect), AsMat(source.background)(rect), difference);
  cv::Mat opacity;
  cv::cvtColor(difference, opacity, cv::COLOR_RGB2GRAY);
  opacity.convertTo(opacity, CV_32F, 1 / kSolidLevels);
  return cv::min(opacity, 1);
}

}  // namespace

std::optional<Box> Paste(const Cutout& cutout, PastePurpose purpose, View& view, Random& random,
                         const CellMask& where) {
  if (cutout.opacity.empty()) return std::nullopt;
  const cv::Mat patch = AsMat(cutout.colours);
  const cv::Mat opacity = cv::Mat(cutout.opacity).reshape(1, patch.rows);
  const cv::Point centre = RandomPixel(where, random);
  const cv::Rect placed(centre - cv::Point(patch.cols / 2, patch.rows / 2), patch.size());
  const cv::Rect visible = placed & cv::Rect({}, ThumbnailSize());
  if (visible.area() < kMinVisibleShare * placed.area()) return std::nullopt;

  cv::Mat target = AsMat(view.thumbnail)(visible);
  const cv::Rect part = visible - placed.tl();
  cv::Mat blended;
  cv::blendLinear(patch(part), target, opacity(part), 1 - opacity(part), blended);
  cv::Mat change;
  cv::absdiff(blended, target, change);
  const cv::Scalar by_channel = cv::mean(change);
  const auto contrast = static_cast<float>(std::max({by_channel[0], by_channel[1], by_channel[2]}));
  const cv::Mat temporal_noise(ThumbnailSize(), CV_8U, view.temporal_noise.data());
  const auto min_contrast = static_cast<float>(
      kMinContrastLevels + kContrastPerNoiseLevel * cv::mean(temporal_noise(visible))[0]);
  if (contrast < min_contrast) return std::nullopt;
  if (purpose == PastePurpose::kValidation &&
      (contrast < kClearContrast * min_contrast || visible.area() < kClearAreaPx))
    return std::nullopt;
  const bool fades = purpose == PastePurpose::kTraining && random.Chance(kFadeChance);
  const double strength = fades ? LogUniform(min_contrast, contrast, random) / contrast : 1;
  cv::addWeighted(blended, strength, target, 1 - strength, 0, target);
  return ToBox(visible, ThumbnailSize());
}

Cutout MakeBlob(const View& view, Random& random, float max_height_px) {
  const float height = LogUniform(kMinBlobPx, max_height_px, random);
  const float width = height * LogUniform(0.22F, 1.8F, random);  // From a walker to a car.
  const cv::Size size(std::max(1, cvRound(width)), cvRound(height));

  // A few patches of colour imitate a coat over trousers, or the windows of a car.
  cv::Mat patch(size, CV_8UC3, RandomColour(random));
  for (int parts = random.Integer(0, 3); parts > 0; --parts) {
    const cv::Point corner{random.Integer(-size.width / 2, size.width / 2),
                           random.Integer(0, size.height - 1)};
    const cv::Size extent{size.width, random.Integer(1, size.height / 2)};
    cv::rectangle(patch, cv::Rect(corner, extent), RandomColour(random), cv::FILLED);
  }
  cv::blur(patch, patch, {2, 2});
  if (random.Chance(kCamouflageChance)) {
    const cv::Point2f centre(random.Uniform(0, kThumbnailWidth),
                             random.Uniform(0, kThumbnailHeight));
    cv::Mat piece;
    cv::getRectSubPix(AsMat(view.background), size, centre, piece);
    cv::addWeighted(piece, kCamouflage, patch, 1 - kCamouflage, 0, patch);
  }

  const float squareness = random.Uniform(1, 3);
  const auto reaches = [&](int length) {
    std::vector<float> reach(length);
    for (int position = 0; position < length; ++position) {
      const float offset = static_cast<float>(2 * position + 1) / static_cast<float>(length) - 1;
      reach[position] = std::pow(offset * offset, squareness);
    }
    return reach;
  };
  const std::vector<float> across = reaches(size.width);
  const std::vector<float> down = reaches(size.height);
  cv::Mat1f opacity(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x)
      opacity(y, x) = std::clamp(2 * (1 - across[x] - down[y]) + 0.3F, 0.0F, 1.0F);
  }
  return ToCutout(patch, opacity);
}

Cutout CutOut(const View& source, const Box& subject, Random& random) {
  const cv::Rect rect = cv::Rect(ToRect(subject, ThumbnailSize())) & cv::Rect({}, ThumbnailSize());
  if (rect.empty()) return {};
  cv::Mat opacity = OpacityOf(source, rect);
  const double scale = std::max<double>(LogUniform(0.4F, 1.3F, random),
                                        kMinBlobPx / static_cast<float>(rect.height));
  const cv::Size size(std::max(1, cvRound(rect.width * scale)), cvRound(rect.height * scale));
  cv::Mat patch;
  cv::resize(AsMat(source.thumbnail)(rect), patch, size, 0, 0, cv::INTER_AREA);
  cv::resize(opacity, opacity, size, 0, 0, cv::INTER_AREA);
  if (random.Chance(0.5)) {
    cv::flip(patch, patch, 1);
    cv::flip(opacity, opacity, 1);
  }
  return ToCutout(patch, opacity);
}

void PasteInPlace(const View& source, const Box& object, const CellMask& allowed, View& view) {
  const cv::Rect rect = PixelRect(object);
  if (rect.empty() || (CellsUnder(object) & ~allowed).any()) return;
  const cv::Mat opacity = OpacityOf(source, rect);
  const cv::Mat target = AsMat(view.thumbnail)(rect);
  cv::blendLinear(AsMat(source.thumbnail)(rect), target.clone(), opacity, 1 - opacity, target);
}

}  // namespace eyelid::vision
