#include "lab/tracking/trackers.h"

#include <opencv2/imgproc.hpp>
#include <opencv2/tracking.hpp>
#include <opencv2/tracking/tracking_legacy.hpp>

#include "addons/lamps/light_options.h"
#include "addons/lamps/outline_tracker.h"
#include "base/opencv_view.h"
#include "vision/track/patch_tracker.h"

namespace eyelid::lab {
namespace {

cv::Mat InColour(const Plane& picture) {
  cv::Mat colour;
  cv::cvtColor(AsMat(picture), colour, cv::COLOR_GRAY2BGR);
  return colour;
}

class OpenCvTracker : public vision::SingleObjectTracker {
 public:
  OpenCvTracker(cv::Ptr<cv::legacy::Tracker> tracker, const Plane& picture, const Box& box)
      : tracker_(std::move(tracker)), box_(box) {
    // Some of OpenCV's trackers hang on a box too small for their features.
    constexpr int kMinTrackedSidePx = 8;
    const cv::Rect rect = PixelsOf(box, AsMat(picture).size());
    started_ = std::min(rect.width, rect.height) >= kMinTrackedSidePx &&
               Attempt([&] { return tracker_->init(InColour(picture), rect); });
  }

  vision::TrackResult Update(const Plane& picture) override {
    cv::Rect2d rect;
    if (!started_ || !Attempt([&] { return tracker_->update(InColour(picture), rect); }) ||
        rect.empty())
      return {box_, vision::TrackQuality::kLost};
    box_ = ToBox(rect, AsMat(picture).size());
    return {box_, vision::TrackQuality::kGood};
  }

 private:
  // Several trackers throw when their box leaves the picture, which counts as a lost track.
  static bool Attempt(const std::function<bool()>& step) try {
    return step();
  } catch (const cv::Exception&) {
    return false;
  }

  cv::Ptr<cv::legacy::Tracker> tracker_;
  Box box_;
  bool started_ = false;
};

template <typename Tracker>
NamedTracker OfOpenCv(const char* name) {
  return {name, [](const Plane& picture, const Box& box) {
            return std::make_unique<OpenCvTracker>(Tracker::create(), picture, box);
          }};
}

}  // namespace

std::vector<NamedTracker> AllTrackers() {
  namespace legacy = cv::legacy;
  const auto make_lamp_tracker = [](const Plane& picture, const Box& box) {
    return addons::MakeLampOutlineTracker(picture, box, addons::LightOptions().RowRate());
  };
  return {OfOpenCv<legacy::TrackerBoosting>("Boosting"),
          OfOpenCv<legacy::TrackerMIL>("MIL"),
          OfOpenCv<legacy::TrackerKCF>("KCF"),
          OfOpenCv<legacy::TrackerTLD>("TLD"),
          OfOpenCv<legacy::TrackerMedianFlow>("MedianFlow"),
          OfOpenCv<legacy::TrackerMOSSE>("MOSSE"),
          OfOpenCv<legacy::TrackerCSRT>("CSRT"),
          {"eyelid-patch", vision::MakePatchTracker},
          {"eyelid-outline", make_lamp_tracker, true}};
}

}  // namespace eyelid::lab
