#include "pipeline/camera/presence.h"

#include <gtest/gtest.h>

namespace eyelid::pipeline {
namespace {

vision::TrackChanges Seeing(vision::Kind kind, vision::MotionState motion_state) {
  vision::Sighting sighting;
  sighting.kind = kind;
  sighting.box = {.x = 0.2F, .y = 0.2F, .width = 0.1F, .height = 0.3F};
  sighting.motion_state = motion_state;
  sighting.confirmed = true;
  return {.sightings = {sighting}};
}

TEST(PresenceEstimator, IsBusyUntilAVisitIsClosedAndItsClipIsWhole) {
  PresenceEstimator estimator;
  EXPECT_FALSE(estimator.State(0s).in_view.has_value());
  estimator.OnResponse(0s, Seeing(vision::Kind::kAnimal, vision::MotionState::kMoving));
  estimator.OnResponse(4s, {});
  EXPECT_EQ(estimator.State(5s).in_view, false);
  EXPECT_TRUE(estimator.State(6s).busy);
  estimator.OnResponse(6s, {});
  EXPECT_FALSE(estimator.State(6s).busy);
}

TEST(PresenceEstimator, CountsAPersonPresentOnWakingButNotACarOrAKnownFalsePositive) {
  PresenceEstimator estimator;
  estimator.OnResponse(0s, Seeing(vision::Kind::kVehicle, vision::MotionState::kNeverMoved));
  EXPECT_EQ(estimator.State(0s).in_view, false);
  estimator.OnResponse(1s, Seeing(vision::Kind::kPerson, vision::MotionState::kNeverMoved));
  EXPECT_EQ(estimator.State(1s).in_view, true);
  estimator.OnResponse(61s, Seeing(vision::Kind::kPerson, vision::MotionState::kScenery));
  estimator.Reset();
  estimator.OnResponse(200s, Seeing(vision::Kind::kPerson, vision::MotionState::kNeverMoved));
  EXPECT_EQ(estimator.State(200s).in_view, false);

  for (const Time time : {300s, 303s, 400s, 403s}) estimator.OnResponse(time, {});
  estimator.OnResponse(500s, Seeing(vision::Kind::kPerson, vision::MotionState::kNeverMoved));
  EXPECT_EQ(estimator.State(500s).in_view, true);
}

}  // namespace
}  // namespace eyelid::pipeline
