#include "output/report/snapshot.h"

#include <fmt/format.h>

#include <opencv2/imgproc.hpp>

#include "base/opencv_view.h"
#include "output/report/label_groups.h"
#include "video/media/jpeg.h"

namespace eyelid::output {
namespace {

constexpr int kMaxSnapshotSidePx = 1280;
constexpr int kMinSidePx = 640;  // A smaller frame is enlarged, or captions would bury it.
constexpr size_t kMaxCaptions = 6;

cv::Scalar ColourOf(vision::Kind kind) {
  const auto [red, green, blue] = kGroupColours.at(static_cast<size_t>(kind));
  return cv::Scalar_<int>(red, green, blue);
}

Image AtReadingSize(const video::Frame& frame) {
  Image image = video::ToImage(frame, kMaxSnapshotSidePx);
  const int longer = std::max(image.width, image.height);
  if (longer >= kMinSidePx) return image;
  Image enlarged(image.width * kMinSidePx / longer, image.height * kMinSidePx / longer);
  cv::resize(AsMat(image), AsMat(enlarged), {enlarged.width, enlarged.height}, 0, 0,
             cv::INTER_CUBIC);
  return enlarged;
}

void DrawCaption(const cv::Mat& canvas, const cv::Rect& box, const std::string& text,
                 const cv::Scalar& colour, double unit) {
  const double scale = 0.45 * unit;
  const int padding = cvRound(4 * unit);
  const cv::Size size = cv::getTextSize(text, cv::FONT_HERSHEY_DUPLEX, scale, 1, nullptr) +
                        cv::Size(2 * padding, 2 * padding);
  const cv::Point corner(std::max(0, std::min(box.x, canvas.cols - size.width)),
                         std::max(0, box.y - size.height));
  cv::rectangle(canvas, cv::Rect(corner, size), colour, cv::FILLED);
  cv::putText(canvas, text, corner + cv::Point(padding, size.height - padding - 1),
              cv::FONT_HERSHEY_DUPLEX, scale, cv::Scalar::all(16), 1, cv::LINE_AA);
}

}  // namespace

Image Annotate(const video::Frame& frame, std::span<const Caption> captions) {
  Image image = AtReadingSize(frame);
  const cv::Mat canvas = AsMat(image);
  const double unit = static_cast<double>(std::max(image.width, image.height)) / kMinSidePx;
  for (const auto& [area, text, colour] : captions) {
    const cv::Rect box = ToRect(area, canvas.size());
    cv::rectangle(canvas, box, ColourOf(colour), cvRound(2 * unit));
    if (!text.empty()) DrawCaption(canvas, box, text, ColourOf(colour), unit);
  }
  return image;
}

std::string MakeSnapshot(const video::Frame& frame, std::span<const pipeline::LabelledBox> boxes) {
  std::vector<Caption> captions;
  captions.reserve(boxes.size());
  for (const pipeline::LabelledBox& found : boxes) {
    const std::string text = fmt::format("{} {:.0f}%", found.label, 100 * found.score);
    captions.push_back({found.box, boxes.size() > kMaxCaptions ? "" : text, found.kind});
  }
  return video::EncodeJpeg(Annotate(frame, captions));
}

}  // namespace eyelid::output
