#include "pipeline/camera/presence.h"

#include <gtest/gtest.h>

namespace eyelid::pipeline {
namespace {

vision::TrackChanges Seeing(vision::Kind kind, vision::MotionState stance) {
  vision::Sighting sighting;
  sighting.kind = kind;
  sighting.box = {.x = 0.2F, .y = 0.2F, .width = 0.1F, .height = 0.3F};
  sighting.motion_state = stance;
  sighting.confirmed = true;
  return {.sightings = {sighting}};
}

TEST(PresenceEstimator, IsBusyUntilAVisitIsClosedAndItsClipIsWhole) {
  PresenceEstimator witness;
  EXPECT_FALSE(witness.State(0s).in_view.has_value());
  witness.OnResponse(0s, Seeing(vision::Kind::kAnimal, vision::MotionState::kMoving));
  witness.OnResponse(4s, {});
  EXPECT_EQ(witness.State(5s).in_view, false);
  EXPECT_TRUE(witness.State(6s).busy);
  witness.OnResponse(6s, {});
  EXPECT_FALSE(witness.State(6s).busy);
}

TEST(PresenceEstimator, StaysForOneWhoWasThereOnWakingButNotForACarOrAKnownStatue) {
  PresenceEstimator witness;
  witness.OnResponse(0s, Seeing(vision::Kind::kVehicle, vision::MotionState::kNeverMoved));
  EXPECT_EQ(witness.State(0s).in_view, false);
  witness.OnResponse(1s, Seeing(vision::Kind::kPerson, vision::MotionState::kNeverMoved));
  EXPECT_EQ(witness.State(1s).in_view, true);
  witness.OnResponse(61s, Seeing(vision::Kind::kPerson, vision::MotionState::kScenery));
  witness.Reset();
  witness.OnResponse(200s, Seeing(vision::Kind::kPerson, vision::MotionState::kNeverMoved));
  EXPECT_EQ(witness.State(200s).in_view, false);

  for (const Time time : {300s, 303s, 400s, 403s}) witness.OnResponse(time, {});
  witness.OnResponse(500s, Seeing(vision::Kind::kPerson, vision::MotionState::kNeverMoved));
  EXPECT_EQ(witness.State(500s).in_view, true);
}

}  // namespace
}  // namespace eyelid::pipeline
