#include "pipeline/camera/video_scheduler.h"

#include <gmock/gmock.h>

namespace eyelid::pipeline {
namespace {

using testing::ElementsAre;

constexpr Time kTick = 200ms;

vision::CellMask Cell(int index) { return vision::CellMask().set(index); }

class AskingRules : public testing::Test {
 protected:
  void SetUp() override { Until(1200ms, {}, std::nullopt); }

  // Runs to `end`, answering each question at once. Returns the times asked, audits aside.
  std::vector<double> Until(Time end, const vision::CellMask& fired,
                            std::optional<vision::MotionState> subject) {
    std::vector<double> asked;
    for (; now_.time < end; now_.time += kTick) {
      now_.fired = advancing_ ? fired << (now_.time / kTick) : fired;
      now_.subject_moved = subject == vision::MotionState::kMoving;
      const auto decision = asking_.Decide(now_);
      if (!decision) continue;
      vision::TrackChanges changes;
      if (subject) changes.sightings.push_back({{}, 0, *subject, sure_});
      if (sure_beside_) changes.sightings.push_back({{}, 1, vision::MotionState::kMoving, true});
      asking_.OnResponse({now_.time, changes, named_away_});
      now_.subjects = subject ? fired : vision::CellMask();
      if (decision->reason == SendReason::kAudit) {
        ++audits_;
      } else {
        asked.push_back(Seconds(now_.time));
      }
    }
    return asked;
  }
  void Restart(const CameraOptions& options) {
    asking_ = {options, auditor_};
    now_.time = {};
  }

  Random random_{1};
  Auditor auditor_{random_};
  VideoScheduler asking_{{}, auditor_};
  FrameState now_{.fail_open = FailOpenReason::kNone};
  bool sure_ = true;
  bool sure_beside_ = false;  // Of another subject.
  bool named_away_ = false;
  bool advancing_ = false;  // What fires moves on by a cell in each frame.
  int audits_ = 0;
};

TEST_F(AskingRules, OpenEachClipWithTwoLooks) {
  Restart({});
  EXPECT_THAT(Until(10s, {}, std::nullopt), ElementsAre(0, 1));
}

TEST_F(AskingRules, LookAgainAtTheStartWhileTheTeacherIsUnsureOfSomeoneAtRest) {
  Restart({});
  sure_ = false;
  EXPECT_THAT(Until(30s, {}, vision::MotionState::kNeverMoved), ElementsAre(0, 1, 2, 3));
}

TEST_F(AskingRules, SendEverySecondFrameWithoutAGate) {
  Restart({});
  now_.fail_open = FailOpenReason::kUntrained;
  EXPECT_THAT(Until(1500ms, {}, std::nullopt), ElementsAre(0, 0.4, 0.8, 1.2));
}

TEST_F(AskingRules, AuditAboutOnceAMinuteWhenAllIsQuiet) {
  EXPECT_THAT(Until(36'000s, {}, std::nullopt), testing::IsEmpty());
  EXPECT_NEAR(audits_, 600, 1);
}

TEST_F(AskingRules, RecheckEachSecondThenCloseTheVisitWithTwoEmptyAnswers) {
  EXPECT_THAT(Until(4s, Cell(50), vision::MotionState::kMoving), ElementsAre(1.2, 2.2, 3.2));
  EXPECT_THAT(Until(20s, {}, std::nullopt), ElementsAre(4.2, 6.2));
}

TEST_F(AskingRules, LookTwiceMoreAtANewcomerWhomTheTeacherIsUnsureOf) {
  Until(2600ms, Cell(50), vision::MotionState::kMoving);
  sure_beside_ = true;
  sure_ = false;
  EXPECT_THAT(Until(4200ms, Cell(50) | Cell(150), vision::MotionState::kMoving),
              ElementsAre(2.6, 2.8, 3, 4));
}

TEST_F(AskingRules, AskAtOnceAboutANewcomerDuringAVisit) {
  Until(2600ms, Cell(50), vision::MotionState::kMoving);
  EXPECT_THAT(Until(3s, Cell(50) | Cell(200), vision::MotionState::kMoving), ElementsAre(2.6));
}

TEST_F(AskingRules, AskSoonWhenATrackDecays) {
  Until(2400ms, Cell(50), vision::MotionState::kMoving);
  now_.track_degraded = true;
  EXPECT_THAT(Until(3200ms, Cell(50), vision::MotionState::kMoving), ElementsAre(2.6, 3));
}

TEST_F(AskingRules, AskSeldomAboutOneWhoHasNeverMovedUntilTheyStir) {
  Restart({});
  EXPECT_THAT(Until(30s, {}, vision::MotionState::kNeverMoved), ElementsAre(0, 1, 4, 16));
  now_.stationary_moved = true;
  EXPECT_THAT(Until(31s, {}, vision::MotionState::kNeverMoved), ElementsAre(30));
}

TEST_F(AskingRules, AskLessWhileTheSubjectStandsButNoticeItLeave) {
  EXPECT_LT(Until(51s, Cell(50), vision::MotionState::kStopped).size(), 15);
  EXPECT_LE(Until(60s, {}, std::nullopt).at(0), 52);
}

TEST_F(AskingRules, FallToOnceASecondWhenFiringFindsNothing) {
  advancing_ = true;
  EXPECT_EQ(Until(3200ms, Cell(50), std::nullopt).size(), 10);
  Until(20s, Cell(50), std::nullopt);
  EXPECT_EQ(Until(30s, Cell(50), std::nullopt).size(), 10);
}

TEST_F(AskingRules, FallToOnceASecondAtOnceWhenTheTeacherNamesWhatFired) {
  named_away_ = true;
  EXPECT_THAT(Until(4s, Cell(50), std::nullopt), ElementsAre(1.2, 2.2, 3.2));
}

TEST_F(AskingRules, AskOnceASecondAboutWhatHardlyChanges) {
  EXPECT_THAT(Until(4s, Cell(50), std::nullopt), ElementsAre(1.2, 1.4, 2.4, 3.4));
}

TEST_F(AskingRules, SendOneFrameASecondWhileTheGateIsInDoubt) {
  now_.fail_open = FailOpenReason::kLowRecall;
  EXPECT_THAT(Until(4100ms, {}, std::nullopt), ElementsAre(2, 3, 4));
  EXPECT_EQ(auditor_.Take().skipped, 4 + 12);  // The frames between those are audited still.
}

TEST_F(AskingRules, InASecondPassAskOnlyAboutWhatWasSkippedAndNowFires) {
  now_.first_pass = FirstPassResult::kInVisit;
  EXPECT_THAT(Until(5s, Cell(50), vision::MotionState::kMoving), testing::IsEmpty());
  now_.first_pass = FirstPassResult::kSkipped;
  EXPECT_THAT(Until(500s, {}, std::nullopt), testing::IsEmpty());
  EXPECT_EQ(audits_, 0);
  EXPECT_THAT(Until(501s, Cell(50), vision::MotionState::kMoving), ElementsAre(500));
}

TEST_F(AskingRules, RationFruitlessQuestionsAboutFaintFiring) {
  now_.weak = true;
  EXPECT_THAT(Until(5s, Cell(50), std::nullopt), ElementsAre(1.4, 1.8, 2.2));
  EXPECT_EQ(Until(205s, Cell(50), std::nullopt).size(), 10);
}

TEST_F(AskingRules, AskOnceASecondWhileTheLightChanges) {
  advancing_ = now_.light_changing = true;
  EXPECT_THAT(Until(4s, Cell(50), std::nullopt), ElementsAre(1.2, 2.2, 3.2));
}

TEST_F(AskingRules, AskAboutEveryFrameOfWhatTheTeacherHalfSawThoughFaintAndInChangingLight) {
  advancing_ = now_.light_changing = now_.weak = true;
  sure_ = false;
  EXPECT_THAT(Until(1600ms, Cell(50), vision::MotionState::kMoving), ElementsAre(1.4));
  EXPECT_THAT(Until(2400ms, Cell(50), std::nullopt), ElementsAre(1.6, 1.8, 2, 2.2));
  Until(5s, Cell(50), std::nullopt);
  EXPECT_LE(Until(10s, Cell(50), std::nullopt).size(), 3);
}

TEST_F(AskingRules, AskAboutEveryFrameOfANewcomerAfterALongFaintFlicker) {
  now_.weak = true;
  Until(30s, Cell(200), std::nullopt);
  now_.weak = false;
  advancing_ = true;
  EXPECT_THAT(Until(30600ms, Cell(0), std::nullopt), ElementsAre(30, 30.2, 30.4));
  now_.weak = true;
  EXPECT_THAT(Until(31s, Cell(0), std::nullopt), ElementsAre(30.6, 30.8));
}

TEST_F(AskingRules, SendEveryOccupiedFrameWithNoRecheckTime) {
  Restart({.recheck_s = 0});
  EXPECT_EQ(Until(20s, Cell(50), vision::MotionState::kStopped).size(), 100);
}

}  // namespace
}  // namespace eyelid::pipeline
