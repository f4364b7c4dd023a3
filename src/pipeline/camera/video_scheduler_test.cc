#include "pipeline/camera/video_scheduler.h"

#include <gmock/gmock.h>

namespace eyelid::pipeline {
namespace {

using testing::ElementsAre;

constexpr Time kTick = 200ms;

vision::CellMask Cell(int index) { return vision::CellMask().set(index); }

class SchedulingRules : public testing::Test {
 protected:
  void SetUp() override { Until(1200ms, {}, std::nullopt); }

  // Runs to `end`, responding to each request at once. Returns the times of the requests, other
  // than audits.
  std::vector<double> Until(Time end, const vision::CellMask& fired,
                            std::optional<vision::MotionState> subject) {
    std::vector<double> times;
    for (; now_.time < end; now_.time += kTick) {
      now_.fired = advancing_ ? fired << (now_.time / kTick) : fired;
      now_.subject_moved = subject == vision::MotionState::kMoving;
      const auto decision = scheduler_.Decide(now_);
      if (!decision) continue;
      vision::TrackChanges changes;
      if (subject) changes.sightings.push_back({{{.box = box_}}, 0, *subject, confirmed_});
      if (second_subject_)
        changes.sightings.push_back({{{.box = box_}}, 1, vision::MotionState::kMoving, true});
      scheduler_.OnResponse({now_.time, changes, only_unwanted_});
      now_.subjects = subject ? fired : vision::CellMask();
      if (decision->reason == SendReason::kAudit) {
        ++audits_;
      } else {
        times.push_back(Seconds(now_.time));
      }
    }
    return times;
  }
  void Restart(const CameraOptions& options) {
    scheduler_ = {options, auditor_};
    now_.time = {};
  }

  Random random_{1};
  Auditor auditor_{random_};
  VideoScheduler scheduler_{{}, auditor_};
  FrameState now_{.fail_open = FailOpenReason::kNone};
  Box box_{.width = 0.1F, .height = 0.3F};
  bool confirmed_ = true;
  bool second_subject_ = false;  // If true, each response also has a second, confirmed subject.
  bool only_unwanted_ = false;
  bool advancing_ = false;  // If true, the firing moves on by a cell in each frame.
  int audits_ = 0;
};

TEST_F(SchedulingRules, OpenEachClipWithTwoRequests) {
  Restart({});
  EXPECT_THAT(Until(10s, {}, std::nullopt), ElementsAre(0, 1));
}

TEST_F(SchedulingRules, RecheckAtTheStartWhileTheTeacherIsUnsureOfSomeoneStationary) {
  Restart({});
  confirmed_ = false;
  EXPECT_THAT(Until(30s, {}, vision::MotionState::kNeverMoved), ElementsAre(0, 1, 2, 3));
}

TEST_F(SchedulingRules, SendEverySecondFrameWithoutAGate) {
  Restart({});
  now_.fail_open = FailOpenReason::kUntrained;
  EXPECT_THAT(Until(1500ms, {}, std::nullopt), ElementsAre(0, 0.4, 0.8, 1.2));
}

TEST_F(SchedulingRules, AuditAboutOnceAMinuteWhenAllIsQuiet) {
  EXPECT_THAT(Until(36'000s, {}, std::nullopt), testing::IsEmpty());
  EXPECT_NEAR(audits_, 600, 1);
}

TEST_F(SchedulingRules, RecheckEachSecondThenCloseTheVisitWithTwoEmptyResponses) {
  EXPECT_THAT(Until(4s, Cell(50), vision::MotionState::kMoving), ElementsAre(1.2, 2.2, 3.2));
  EXPECT_THAT(Until(20s, {}, std::nullopt), ElementsAre(4.2, 6.2));
}

TEST_F(SchedulingRules, RecheckTwiceANewArrivalThatTheTeacherIsUnsureOf) {
  Until(2600ms, Cell(50), vision::MotionState::kMoving);
  second_subject_ = true;
  confirmed_ = false;
  EXPECT_THAT(Until(4200ms, Cell(50) | Cell(150), vision::MotionState::kMoving),
              ElementsAre(2.6, 2.8, 3, 4));
}

TEST_F(SchedulingRules, AskAtOnceAboutANewcomerDuringAVisit) {
  Until(2600ms, Cell(50), vision::MotionState::kMoving);
  EXPECT_THAT(Until(3s, Cell(50) | Cell(200), vision::MotionState::kMoving), ElementsAre(2.6));
}

TEST_F(SchedulingRules, AskSoonWhenATrackDegrades) {
  Until(2400ms, Cell(50), vision::MotionState::kMoving);
  now_.track_degraded = true;
  EXPECT_THAT(Until(3200ms, Cell(50), vision::MotionState::kMoving), ElementsAre(2.6, 3));
}

TEST_F(SchedulingRules, AskSeldomAboutAStationaryPersonUntilTheyMove) {
  Restart({});
  EXPECT_THAT(Until(30s, {}, vision::MotionState::kNeverMoved), ElementsAre(0, 1, 4, 16));
  now_.stationary_moved = true;
  EXPECT_THAT(Until(31s, {}, vision::MotionState::kNeverMoved), ElementsAre(30));
}

TEST_F(SchedulingRules, AskLessWhileTheSubjectStandsButNoticeItLeave) {
  EXPECT_LT(Until(51s, Cell(50), vision::MotionState::kStopped).size(), 15);
  EXPECT_LE(Until(60s, {}, std::nullopt).at(0), 52);
}

TEST_F(SchedulingRules, KeepRecheckingAStoppedSubjectThatIsTooSmallToBeSeenLeaving) {
  box_ = {.width = 0.025F, .height = 0.025F};
  EXPECT_EQ(Until(51s, Cell(50), vision::MotionState::kStopped).size(), 50);
}

TEST_F(SchedulingRules, FallToOnceASecondWhenFiringFindsNothing) {
  advancing_ = true;
  EXPECT_EQ(Until(3200ms, Cell(50), std::nullopt).size(), 10);
  Until(20s, Cell(50), std::nullopt);
  EXPECT_EQ(Until(30s, Cell(50), std::nullopt).size(), 10);
}

TEST_F(SchedulingRules, FallToOnceASecondAtOnceWhenOnlyUnwantedObjectsFired) {
  only_unwanted_ = true;
  EXPECT_THAT(Until(4s, Cell(50), std::nullopt), ElementsAre(1.2, 2.2, 3.2));
}

TEST_F(SchedulingRules, AskOnceASecondAboutWhatHardlyChanges) {
  EXPECT_THAT(Until(4s, Cell(50), std::nullopt), ElementsAre(1.2, 1.4, 2.4, 3.4));
}

TEST_F(SchedulingRules, SendOneFrameASecondWhileFailingOpen) {
  now_.fail_open = FailOpenReason::kLowRecall;
  EXPECT_THAT(Until(4100ms, {}, std::nullopt), ElementsAre(2, 3, 4));
  EXPECT_EQ(auditor_.Take().skipped, 4 + 12);  // The frames between those are still audited.
}

TEST_F(SchedulingRules, InASecondPassAskOnlyAboutWhatWasSkippedAndNowFires) {
  now_.first_pass = FirstPassResult::kInVisit;
  EXPECT_THAT(Until(5s, Cell(50), vision::MotionState::kMoving), testing::IsEmpty());
  now_.first_pass = FirstPassResult::kSkipped;
  EXPECT_THAT(Until(500s, {}, std::nullopt), testing::IsEmpty());
  EXPECT_EQ(audits_, 0);
  EXPECT_THAT(Until(501s, Cell(50), vision::MotionState::kMoving), ElementsAre(500));
}

TEST_F(SchedulingRules, LimitFruitlessRequestsAboutWeakFiring) {
  now_.weak = true;
  EXPECT_THAT(Until(5s, Cell(50), std::nullopt), ElementsAre(1.4, 1.8, 2.2));
  EXPECT_EQ(Until(205s, Cell(50), std::nullopt).size(), 10);
}

TEST_F(SchedulingRules, AskOnceASecondWhileTheLightChanges) {
  advancing_ = now_.light_changing = true;
  EXPECT_THAT(Until(4s, Cell(50), std::nullopt), ElementsAre(1.2, 2.2, 3.2));
}

TEST_F(SchedulingRules, SendEveryFrameAfterAnUnsureDetectionDespiteWeakFiringAndChangingLight) {
  advancing_ = now_.light_changing = now_.weak = true;
  confirmed_ = false;
  EXPECT_THAT(Until(1600ms, Cell(50), vision::MotionState::kMoving), ElementsAre(1.4));
  EXPECT_THAT(Until(2400ms, Cell(50), std::nullopt), ElementsAre(1.6, 1.8, 2, 2.2));
  Until(5s, Cell(50), std::nullopt);
  EXPECT_LE(Until(10s, Cell(50), std::nullopt).size(), 3);
}

TEST_F(SchedulingRules, SendEveryFrameOfANewArrivalAfterALongWeakFlicker) {
  now_.weak = true;
  Until(30s, Cell(200), std::nullopt);
  now_.weak = false;
  advancing_ = true;
  EXPECT_THAT(Until(30600ms, Cell(0), std::nullopt), ElementsAre(30, 30.2, 30.4));
  now_.weak = true;
  EXPECT_THAT(Until(31s, Cell(0), std::nullopt), ElementsAre(30.6, 30.8));
}

TEST_F(SchedulingRules, SendEveryOccupiedFrameWithNoRecheckTime) {
  Restart({.recheck_s = 0});
  EXPECT_EQ(Until(20s, Cell(50), vision::MotionState::kStopped).size(), 100);
}

}  // namespace
}  // namespace eyelid::pipeline
