#include "pipeline/events/picture_events.h"

#include <gtest/gtest.h>

#include <deque>

#include "testing/event_names.h"

namespace eyelid::pipeline {
namespace {

class Repeating : public testing::Test {
 protected:
  const Event& Add(const Box& box, bool is_foreground, int times = 1) {
    for (int i = 0; i < times; ++i) {
      Observation& picture = pictures_.emplace_back();
      picture.findings = {
          {{.score = 1, .box = box}, vision::Kind::kPerson, vision::Verdict::kFound}};
      picture.sightings.emplace_back(vision::Sighting{picture.findings[0]}).is_foreground =
          is_foreground;
      detector_.Count(events_.emplace_back(FindPictureEvent(picture, test::KindNames()).value()));
    }
    return events_.back();
  }
  std::vector<Fixture> FlagAll() {
    const std::vector<Fixture> fixtures = detector_.FindFixtures();
    for (Event& event : events_) detector_.Flag(event);
    return fixtures;
  }

  std::deque<Observation> pictures_;
  std::deque<Event> events_;
  RepeatDetector detector_;
};

TEST_F(Repeating, TreesSideBySideAreOneFixtureThatHidesNoVisitorInFrontOfThem) {
  const Event& left = Add({0.5F, 0.5F, 0.1F, 0.2F}, false, 20);
  const Event& right = Add({0.61F, 0.5F, 0.1F, 0.2F}, false, 20);
  const Event& between = Add({0.56F, 0.52F, 0.08F, 0.15F}, false);
  const Event& visitor = Add({0.56F, 0.52F, 0.08F, 0.15F}, true);
  EXPECT_EQ(FlagAll().size(), 1);
  for (const Event* tree : {&left, &right, &between}) EXPECT_TRUE(tree->fixture == 0);
  EXPECT_FALSE(visitor.fixture);
}

TEST_F(Repeating, NeitherABusAtItsStopNorAStumpInNineteenPicturesIsFlagged) {
  const Event& bus = Add({0.1F, 0.1F, 0.3F, 0.2F}, true, 20);
  const Event& stump = Add({0.7F, 0.7F, 0.1F, 0.1F}, false, 19);
  EXPECT_TRUE(FlagAll().empty());
  EXPECT_FALSE(bus.fixture);
  EXPECT_FALSE(stump.fixture);
}

TEST_F(Repeating, APictureWithAVisitorBesideTheStumpIsNotFlagged) {
  Add({0.7F, 0.7F, 0.1F, 0.1F}, false, 20);
  Observation both = pictures_.back();
  both.findings.push_back({{.score = 1, .box = {0.1F, 0.1F, 0.1F, 0.3F}},
                           vision::Kind::kPerson,
                           vision::Verdict::kFound});
  detector_.Count(events_.emplace_back(FindPictureEvent(both, test::KindNames()).value()));
  FlagAll();
  EXPECT_TRUE(events_.front().fixture);
  EXPECT_FALSE(events_.back().fixture);
  EXPECT_FALSE(FindPictureEvent({}, test::KindNames()));
}

}  // namespace
}  // namespace eyelid::pipeline
