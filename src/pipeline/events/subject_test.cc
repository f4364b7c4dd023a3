#include "pipeline/events/subject.h"

#include <gmock/gmock.h>

#include "pipeline/events/subject_accumulator.h"
#include "testing/event_names.h"

namespace eyelid::pipeline {
namespace {

using testing::ElementsAre;

Box At(float x, float y = 0.4F) { return {x, y, 0.05F, 0.15F}; }

vision::Trajectory Through(std::initializer_list<Box> boxes, Time start = {}) {
  vision::Trajectory path;
  for (const Box& box : boxes) path.push_back({start + std::ssize(path) * 1s, box});
  return path;
}

TEST(Direction, IsThePathsOverallDirection) {
  EXPECT_STREQ(DirectionOf(Through({At(0.1F), At(0.5F)})), "right");
  EXPECT_STREQ(DirectionOf(Through({At(0.5F), At(0.9F), At(0.4F)})), "left");
  EXPECT_STREQ(DirectionOf(Through({At(0.5F), At(0.5F, 0.1F)})), "up");
  EXPECT_STREQ(DirectionOf(Through({At(0.5F), At(0.5F, 0.6F).Scaled(2)})), "nearer");
  EXPECT_STREQ(DirectionOf(Through({At(0.1F), At(0.5F), At(0.11F)})), "back");
  EXPECT_STREQ(DirectionOf(Through({At(0.1F), At(0.11F)})), "none");
}

TEST(SubjectAccumulator, JoinsAStationaryTrackToTheMovingOneAndListsZonesAsEntered) {
  vision::Sighting seen{
      {{.score = 1, .box = At(0.1F)}, vision::Kind::kPerson}, 1, vision::MotionState::kNeverMoved};
  seen.zones = 0b100;
  SubjectAccumulator accumulator;
  accumulator.Add(0s, {&seen, 1});
  seen.track = 2;
  seen.motion_state = vision::MotionState::kMoving;
  seen.box = At(0.15F);
  accumulator.Add(1s, {&seen, 1});
  seen.trajectory = {{1500ms, At(0.3F), 0b001}};
  seen.box = At(0.5F);
  seen.zones = 0b010;
  accumulator.Add(2s, {&seen, 1});
  seen.track = 3;
  accumulator.Add(3s, {&seen, 1});
  const std::vector<Subject> subjects = accumulator.Subjects(test::KindNames());
  ASSERT_EQ(subjects.size(), 2);
  EXPECT_THAT(subjects[0].zones, ElementsAre("street", "path", "porch"));
  EXPECT_EQ(subjects[0].path.size(), 4);
}

TEST(JoinAcrossGap, ContinuesOnlySubjectsPresentWhenTheGapBegan) {
  const std::vector<Subject> joined = JoinAcrossGap(
      {{"person", Through({At(0.8F)})}, {"person", Through({At(0.1F), At(0.2F)}, 9s)}},
      {{"person", Through({At(0.8F)}, 20s)}, {"person", Through({At(0.25F)}, 20s), {"porch"}}});
  ASSERT_EQ(joined.size(), 3);
  EXPECT_EQ(joined[1].path.size(), 3);
  EXPECT_THAT(joined[1].zones, ElementsAre("porch"));
}

}  // namespace
}  // namespace eyelid::pipeline
