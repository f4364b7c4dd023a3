#include "run/lamp_job/proposals.h"

#include <algorithm>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <opencv2/ximgproc/edgeboxes.hpp>
#include <opencv2/ximgproc/segmentation.hpp>

#include "addons/lamps/brightness_map.h"
#include "base/opencv_view.h"

namespace eyelid::run {
namespace {

// Proposals are made at half size, or smaller if the longer side would still exceed this.
constexpr int kMaxProposalPicturePx = 960;
constexpr int kMaxProposals = 1000;
constexpr int kMinProposalSidePx = 8;
constexpr size_t kMinContours = 3;
// Anything that overlaps a lamp's box, scaled by this factor, is taken to be the lamp's glow.
constexpr float kGlowScale = 1.5F;

using Rects = std::vector<cv::Rect>;

// Edge Boxes takes any thin edges with their orientations, so it needs no trained edge model.
Rects EdgeBoxes(const cv::Mat& picture) {
  constexpr double kWeakEdge = 8;
  constexpr double kStrongEdge = 16;
  cv::Mat smooth;
  cv::GaussianBlur(picture, smooth, {}, 1);
  cv::Mat thin;
  cv::Canny(smooth, thin, kWeakEdge, kStrongEdge);
  if (cv::countNonZero(thin) == 0) return {};
  cv::Mat across;
  cv::Mat down;
  cv::Sobel(smooth, across, CV_32F, 1, 0);
  cv::Sobel(smooth, down, CV_32F, 0, 1);
  cv::Mat strength;
  cv::Mat angle;
  cv::cartToPolar(across, down, strength, angle);
  cv::subtract(angle, std::numbers::pi, angle, angle >= std::numbers::pi);
  cv::sqrt(strength / cv::norm(strength, cv::NORM_INF), strength);
  strength.setTo(0, thin == 0);
  const auto finder = cv::ximgproc::createEdgeBoxes();
  finder->setMaxBoxes(kMaxProposals);
  finder->setMinBoxArea(4 * kMinProposalSidePx * kMinProposalSidePx);
  Rects rects;
  finder->getBoundingBoxes(strength, angle, rects);
  return rects;
}

Rects SelectiveSearch(const cv::Mat& picture) {
  cv::Mat colour;
  cv::cvtColor(picture, colour, cv::COLOR_GRAY2BGR);
  const auto search = cv::ximgproc::segmentation::createSelectiveSearchSegmentation();
  search->setBaseImage(colour);
  search->switchToSelectiveSearchFast();
  Rects rects;
  search->process(rects);
  return rects;
}

// Binarises a proposal and finds its contours. If they are horizontal bands in one stack, returns
// the stack's bounding box as the lamp.
std::optional<cv::Rect> StackOfBands(const cv::Mat& picture, const cv::Rect& proposal) {
  // Under this standard deviation, a threshold would only split noise.
  constexpr double kMinContrast = 8;
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(picture(proposal), mean, deviation);
  if (deviation[0] < kMinContrast) return std::nullopt;
  cv::Mat lit;
  cv::threshold(picture(proposal), lit, 0, UINT8_MAX, cv::THRESH_OTSU);
  std::vector<std::vector<cv::Point>> contours;
  cv::findContours(lit, contours, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE, proposal.tl());
  Rects bands;
  for (const std::vector<cv::Point>& contour : contours) {
    const cv::Rect band = cv::boundingRect(contour);
    if (band.width >= kMinProposalSidePx) bands.push_back(band);
  }
  if (bands.size() < kMinContours) return std::nullopt;
  const cv::Rect widest = std::ranges::max(bands, {}, &cv::Rect::width);
  cv::Rect stack = widest;
  for (const cv::Rect& band : bands) {
    const int middle = band.x + band.width / 2;
    if (band.height > band.width ||
        std::abs(middle - widest.x - widest.width / 2) > widest.width / 3)
      return std::nullopt;
    stack |= band;
  }
  return stack;
}

addons::LampDetector ByProposals(Rects (*propose)(const cv::Mat&), bool close_bands) {
  return [=](const Plane& picture, double row_rate) -> std::vector<addons::LampCandidate> {
    const cv::Mat whole = AsMat(picture);
    const int shrink =
        std::max(2, cvCeil(1.0 * std::max(whole.cols, whole.rows) / kMaxProposalPicturePx));
    if (std::min(whole.cols, whole.rows) < 2 * shrink * kMinProposalSidePx) return {};
    cv::Mat shrunk;
    cv::resize(whole, shrunk, whole.size() / shrink, 0, 0, cv::INTER_AREA);
    if (close_bands) addons::CloseBands(shrunk, shrink, row_rate);

    std::vector<addons::LampCandidate> accepted;
    for (const cv::Rect& small : propose(shrunk.clone())) {
      const cv::Rect proposal =
          cv::Rect(small.tl() * shrink, small.size() * shrink) & cv::Rect({}, whole.size());
      if (std::min(proposal.width, proposal.height) < kMinProposalSidePx) continue;
      const std::optional<cv::Rect> stack = StackOfBands(whole, proposal);
      if (!stack) continue;
      const Box box = ToBox(*stack, whole.size());
      if (std::ranges::find(accepted, box, &addons::LampCandidate::box) != accepted.end()) continue;
      if (const addons::Stripes stripes = addons::ReadStripes(picture, box, row_rate);
          stripes.Strong())
        accepted.push_back({box, stripes.pattern});
    }
    // Many proposals hold a part of one lamp or of its glow, and the largest holds it all.
    std::ranges::sort(accepted, std::greater(), [](const addons::LampCandidate& candidate) {
      return std::tuple(candidate.box.Area(), candidate.box.x, candidate.box.y);
    });
    std::vector<addons::LampCandidate> candidates;
    for (const addons::LampCandidate& candidate : accepted) {
      const auto overlaps = [&](const addons::LampCandidate& larger) {
        return Iou(candidate.box, larger.box.Scaled(kGlowScale)) > 0;
      };
      if (std::ranges::none_of(candidates, overlaps)) candidates.push_back(candidate);
    }
    return candidates;
  };
}

}  // namespace

const std::vector<std::pair<std::string, addons::LampDetector>>& LampDetectors() {
  static const std::vector<std::pair<std::string, addons::LampDetector>> methods = {
      {"stripes", addons::DetectStripedLamps},
      {"edge-boxes", ByProposals(EdgeBoxes, false)},
      {"edge-boxes-closed", ByProposals(EdgeBoxes, true)},
      {"selective-search", ByProposals(SelectiveSearch, false)}};
  return methods;
}

}  // namespace eyelid::run
