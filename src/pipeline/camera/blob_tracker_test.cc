#include "pipeline/camera/blob_tracker.h"

#include <gmock/gmock.h>

namespace eyelid::pipeline {
namespace {

using testing::ElementsAre;

class BlobRequests : public testing::Test {
 protected:
  static vision::Blob At(float x_px, float y_px = 50) {
    const Box box{x_px / vision::kThumbnailWidth, y_px / vision::kThumbnailHeight, 0.04F, 0.1F};
    return {.cells = vision::CellsUnder(box), .x_px = x_px, .y_px = y_px, .area_px = 60};
  }

  // Returns the times of the requests, while each of the blobs moves to the right at this speed.
  std::vector<double> Until(Time end, std::vector<vision::Blob> blobs, float px_per_frame) {
    std::vector<double> requests;
    for (; now_ < end; now_ += interval_) {
      if (tracker_.Update(now_, interval_, blobs, {})) {
        requests.push_back(Seconds(now_));
        tracker_.OnRequest(now_);
        if (classified_) tracker_.OnClassified(~vision::CellMask());
        if (unsure_) tracker_.OnUnsure(~vision::CellMask());
      }
      for (vision::Blob& blob : blobs) blob = At(blob.x_px + px_per_frame, blob.y_px);
    }
    return requests;
  }

  BlobTracker tracker_;
  Time now_{};
  Time interval_ = 200ms;
  bool classified_ = false;
  bool unsure_ = false;
};

TEST_F(BlobRequests, ComeSoonAndThenLessOftenForEachCrossing) {
  EXPECT_THAT(Until(12s, {At(0)}, 2), ElementsAre(0.4, 1.2, 2.4, 4.8, 7.8, 10.8));
  Until(20s, {}, 0);
  EXPECT_THAT(Until(23s, {At(0)}, 2), ElementsAre(20.4, 21.2, 22.4));
}

TEST_F(BlobRequests, AreOneForWhatStaysPut) {
  EXPECT_THAT(Until(60s, {At(50)}, 0), ElementsAre(0.4));
}

TEST_F(BlobRequests, AreFewerOnceItIsClassifiedButStillComeForANewArrival) {
  classified_ = true;
  EXPECT_THAT(Until(2s, {At(0)}, 2), ElementsAre(0.4));
  EXPECT_THAT(Until(3s, {At(20), At(100, 10)}, 2), ElementsAre(2.4));
}

TEST_F(BlobRequests, KeepTheirPaceWhileTheTeacherIsUnsure) {
  unsure_ = true;
  EXPECT_THAT(Until(4s, {At(0)}, 2), ElementsAre(0.4, 1.2, 2, 2.8, 3.6));
}

TEST_F(BlobRequests, ComeAtOnceWhereFramesAreFew) {
  interval_ = 1s;
  EXPECT_THAT(Until(1s, {At(0)}, 2), ElementsAre(0));
}

}  // namespace
}  // namespace eyelid::pipeline
