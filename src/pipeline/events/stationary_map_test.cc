#include "pipeline/events/stationary_map.h"

#include <gtest/gtest.h>

namespace eyelid::pipeline {
namespace {

vision::Sighting AtTheDoor(int track, vision::MotionState motion_state,
                           vision::Kind kind = vision::Kind::kPerson) {
  return {{{.box = {0.4F, 0.4F, 0.1F, 0.3F}}, kind, vision::Verdict::kFound},
          track,
          motion_state,
          true};
}

TEST(StationaryMap, KeepsAStatueThroughPassersByAndANewTracker) {
  StationaryMap map;
  map.Update(0s, {.sightings = {AtTheDoor(0, vision::MotionState::kScenery)}});
  map.Update(1s, {.sightings = {AtTheDoor(1, vision::MotionState::kStopped)}});
  map.ForgetTracks();
  map.Update(2s, {.sightings = {AtTheDoor(0, vision::MotionState::kMoving)}});
  const vision::Sighting as_a_dog =
      AtTheDoor(1, vision::MotionState::kNeverMoved, vision::Kind::kAnimal);
  map.Update(3s, {.sightings = {as_a_dog}});
  ASSERT_EQ(map.objects.size(), 1);
  EXPECT_EQ(map.objects[0].last.motion_state, vision::MotionState::kScenery);
  EXPECT_EQ(map.Find(AtTheDoor(2, vision::MotionState::kNeverMoved, vision::Kind::kVehicle)),
            nullptr);

  map.Update(4s, {.departures = {{.last = as_a_dog}}});
  EXPECT_TRUE(map.objects.empty());
}

TEST(StationaryMap, ForgetsSceneryOnlyAfterBothMissesAndHours) {
  StationaryMap map;
  map.Update(0s, {.sightings = {AtTheDoor(0, vision::MotionState::kScenery)}});
  StationaryMap after_a_break = map;
  after_a_break.Update(2 * StationaryMap::kMaxUnseen, {});
  EXPECT_EQ(after_a_break.objects.size(), 1);
  for (int second = 1; second < 10; ++second) map.Update(second * 1s, {});
  EXPECT_EQ(map.objects.size(), 1);
  map.Update(StationaryMap::kMaxUnseen, {});
  EXPECT_TRUE(map.objects.empty());
}

TEST(StationaryMap, ForgetsAVisitorWhoStoppedAsSoonAsTheyAreMissed) {
  StationaryMap map;
  map.Update(0s, {.sightings = {AtTheDoor(0, vision::MotionState::kStopped)}});
  EXPECT_EQ(map.objects.size(), 1);
  map.Update(1s, {});
  EXPECT_TRUE(map.objects.empty());
}

}  // namespace
}  // namespace eyelid::pipeline
