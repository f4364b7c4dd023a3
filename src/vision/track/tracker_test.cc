#include "vision/track/tracker.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "base/random.h"
#include "vision/track/correlation.h"

namespace eyelid::vision {
namespace {

// An object with its own texture, which moves with it.
struct SceneObject {
  Kind kind = Kind::kPerson;
  Box box;
  uint64_t texture_seed = 0;
  bool detected = true;
};

SceneObject Car(float x = 0.4F) {
  return {.kind = Kind::kVehicle, .box = {x, 0.5F, 0.25F, 0.25F}, .texture_seed = 1};
}
SceneObject Person(float x) { return {.box = {x, 0.4F, 0.1F, 0.5F}, .texture_seed = 2}; }
SceneObject Undetected(SceneObject object) {
  object.detected = false;
  return object;
}

Image Draw(const std::vector<SceneObject>& objects, float light = 1, uint64_t place = 0) {
  Image image = BlankThumbnail();
  const auto paint = [&](const Box& box, uint64_t texture_seed) {
    Random random(texture_seed);
    const GridRect rect = PixelsUnder(box);
    for (int y = rect.top; y < rect.bottom; ++y) {
      for (int x = rect.left; x < rect.right; ++x) {
        std::fill_n(image.At(x, y), Image::kChannels,
                    static_cast<uint8_t>(light * random.Uniform(0, 255)));
      }
    }
  };
  paint(kWholePicture, place);
  for (const SceneObject& object : objects) paint(object.box, object.texture_seed);
  return image;
}

class Tracking : public testing::Test {
 protected:
  void StartWith(const std::vector<SceneObject>& objects) {
    background_ = Draw(objects);
    Observe(0s, objects);
  }
  [[nodiscard]] std::shared_ptr<View> ViewOf(Time time, const std::vector<SceneObject>& objects,
                                             float light = 1) const {
    return std::make_shared<View>(
        View{.time = time, .thumbnail = Draw(objects, light), .background = background_});
  }
  TrackChanges Observe(Time time, const std::vector<SceneObject>& objects, float light = 1,
                       float jitter = 1) {
    std::vector<Finding> findings;
    for (const SceneObject& object : objects) {
      if (object.detected)
        findings.push_back(
            {{.score = 0.9F, .box = object.box.Scaled(jitter)}, object.kind, Verdict::kFound});
    }
    return tracker_.Update(ViewOf(time, objects, light), findings, trajectories_).changes;
  }
  void Park() {
    StartWith({Car()});
    for (const Time time : {1s, 2s, 20s}) Observe(time, {Car()});
  }

  Tracker tracker_;
  Image background_;
  std::vector<Trajectory> trajectories_;
};

TEST_F(Tracking, AParkedCarStaysPutThroughJitterFlickerAndShadow) {
  StartWith({Car()});
  EXPECT_EQ(Observe(1s, {Car()}, 1, 1.6F).sightings.at(0).motion_state, MotionState::kNeverMoved);
  EXPECT_TRUE(Observe(5s, {Undetected(Car())}, 0.6F).departures.empty());
  const Sighting later = Observe(30s, {Car()}, 0.6F, 0.6F).sightings.at(0);
  EXPECT_EQ(later.motion_state, MotionState::kScenery);
  EXPECT_EQ(later.track, 0);
}

TEST_F(Tracking, APersonInFrontOfAParkedCarIsTheOnlySubject) {
  Park();
  for (int step = 0; step < 8; ++step) {
    const TrackChanges changes =
        Observe(30s + step * 1s, {Car(), Person(0.3F + 0.05F * static_cast<float>(step))});
    ASSERT_EQ(changes.sightings.size(), 2);
    for (const Sighting& sighting : changes.sightings) {
      EXPECT_EQ(sighting.IsSubject(), sighting.kind == Kind::kPerson) << step;
    }
  }
}

TEST_F(Tracking, AVehicleIsSceneryAfterTenSecondsAndAPersonAfterSixty) {
  StartWith({});
  const auto motion_states = [&](Time time) {
    std::map<Kind, MotionState> by_kind;
    for (const Sighting& sighting : Observe(time, {Car(), Person(0.1F)}).sightings)
      by_kind[sighting.kind] = sighting.motion_state;
    return std::pair(by_kind.at(Kind::kVehicle), by_kind.at(Kind::kPerson));
  };
  EXPECT_EQ(motion_states(1s), std::pair(MotionState::kMoving, MotionState::kMoving));
  EXPECT_EQ(motion_states(10s), std::pair(MotionState::kStopped, MotionState::kStopped));
  EXPECT_EQ(motion_states(11s), std::pair(MotionState::kScenery, MotionState::kStopped));
  EXPECT_EQ(motion_states(61s), std::pair(MotionState::kScenery, MotionState::kScenery));
}

TEST_F(Tracking, ACarFirstDetectedOnceItIsInTheBackgroundHasStillArrived) {
  StartWith({});
  Observe(20s, {Undetected(Car())});
  background_ = Draw({Car()});
  EXPECT_TRUE(Observe(22s, {Car()}).sightings.at(0).IsSubject());
  EXPECT_TRUE(Observe(25s, {Car()}).sightings.at(0).IsSubject());
  EXPECT_EQ(Observe(33s, {Car()}).sightings.at(0).motion_state, MotionState::kScenery);
  EXPECT_EQ(Observe(35s, {Car()}).sightings.at(0).motion_state, MotionState::kScenery);
}

TEST_F(Tracking, ACarThatCreepsAsSlowlyAsTheBackgroundIsASubject) {
  Park();
  bool found = false;
  for (int step = 1; step <= 20; ++step) {
    const SceneObject car = Car(0.4F + static_cast<float>(step) / kThumbnailWidth);
    background_ = Draw({car});
    found = Observe(20s + step * 1s, {car}).sightings.at(0).IsSubject() || found;
  }
  EXPECT_TRUE(found);
}

TEST_F(Tracking, SceneryThatMovesIsASubjectAgain) {
  Park();
  EXPECT_TRUE(Observe(30s, {Car(0.5F)}).sightings.at(0).IsSubject());
}

TEST_F(Tracking, NoticesWhenSceneryGoesWithNoHelpFromTheGate) {
  Park();
  EXPECT_FALSE(tracker_.SceneryChanged(*ViewOf(40s, {Car()})));
  EXPECT_TRUE(tracker_.SceneryChanged(*ViewOf(41s, {})));
  EXPECT_TRUE(Observe(41s, {}).departures.empty());
  const Departure departure = Observe(43s, {}).departures.at(0);
  EXPECT_EQ(departure.last.motion_state, MotionState::kScenery);
  EXPECT_EQ(departure.when, (TimeSpan{.start = 40s, .end = 41s}));
}

TEST_F(Tracking, TakesBackTheDepartureOfWhatWasOnlyHidden) {
  Park();
  const SceneObject tarpaulin{.box = Car().box, .texture_seed = 9, .detected = false};
  Observe(30s, {tarpaulin});
  EXPECT_EQ(Observe(33s, {tarpaulin}).departures.size(), 1);
  const TrackChanges changes = Observe(40s, {Car()});
  EXPECT_EQ(changes.returns, std::vector{0});
  EXPECT_FALSE(changes.sightings.at(0).Active());
}

TEST_F(Tracking, LightsOutIsNoDeparture) {
  Park();
  for (const Time time : {30s, 33s, 36s})
    EXPECT_TRUE(Observe(time, {Undetected(Car())}, 0).departures.empty());
}

TEST_F(Tracking, WhoeverWasThereFromTheStartDepartsOnMoving) {
  StartWith({Person(0.5F)});
  const TrackChanges changes = Observe(1s, {Person(0.55F)});
  EXPECT_TRUE(changes.sightings.at(0).IsSubject());
  EXPECT_EQ(changes.departures.at(0).last.motion_state, MotionState::kNeverMoved);
}

TEST_F(Tracking, TwoWhoSwapPlacesKeepTheirTracksByTheirTrajectories) {
  StartWith({});
  const std::vector<Sighting> first = Observe(1s, {Person(0.3F), Person(0.6F)}).sightings;
  const int left_track =
      std::ranges::min(first, {}, [](const Sighting& one) { return one.box.x; }).track;
  const auto trajectory = [](float from, float to) {
    return Trajectory{{1s, Person(from).box}, {1500ms, Person(0.45F).box}, {2s, Person(to).box}};
  };
  trajectories_ = {trajectory(0.3F, 0.6F), trajectory(0.6F, 0.3F)};
  for (const Sighting& sighting : Observe(2s, {Person(0.3F), Person(0.6F)}).sightings) {
    EXPECT_EQ(sighting.track == left_track, sighting.box.x > 0.5F);
    ASSERT_EQ(sighting.trajectory.size(), 1);
    EXPECT_NEAR(sighting.trajectory[0].box.x, 0.45, 1e-4);
  }
}

TEST_F(Tracking, AStoppedPersonKeepsTheirTrackAfterOcclusionButNotAfterLeaving) {
  StartWith({});
  const int track = Observe(1s, {Person(0.4F)}).sightings.at(0).track;
  Observe(2s, {Person(0.4F)});
  const SceneObject lorry{.box = {0.3F, 0.3F, 0.4F, 0.7F}, .texture_seed = 9, .detected = false};
  for (const Time time : {3s, 5s, 9s}) Observe(time, {lorry});
  EXPECT_TRUE(tracker_.subject_cells().none());
  EXPECT_EQ(Observe(10s, {Person(0.4F)}).sightings.at(0).track, track);
  for (const Time time : {11s, 13s}) Observe(time, {});
  EXPECT_NE(Observe(14s, {Person(0.4F)}).sightings.at(0).track, track);
}

TEST_F(Tracking, WhoeverReturnsToASpotInRipplingWaterIsANewSubjectEachTime) {
  // The water is never the same twice, and never differs much from its mean.
  const auto water_view = [](Time time, bool visited) {
    auto view = std::make_shared<View>(
        View{.time = time, .background = {kThumbnailWidth, kThumbnailHeight, 100}});
    Random random(time.count());
    for (uint8_t& level : view->thumbnail.pixels) level = random.Integer(80, 120);
    std::ranges::fill(view->temporal_noise, 12);
    const Image person = Draw({Person(0.4F)});
    const GridRect rect = PixelsUnder(Person(0.4F).box);
    for (int y = rect.top; visited && y < rect.bottom; ++y)
      std::copy(person.At(rect.left, y), person.At(rect.right, y),
                view->thumbnail.At(rect.left, y));
    return view;
  };
  const Finding person{{.score = 0.9F, .box = Person(0.4F).box}, Kind::kPerson, Verdict::kFound};
  for (Time time{}; time < 200s; time += 1s) {
    const bool visited = time % 20s >= 15s;
    const TrackChanges changes =
        tracker_.Update(water_view(time, visited), std::span(&person, visited ? 1 : 0)).changes;
    if (!visited) continue;
    EXPECT_TRUE(changes.sightings.at(0).IsSubject()) << Seconds(time);
    EXPECT_EQ(changes.sightings.at(0).track, time / 20s);
  }
}

TEST_F(Tracking, WhoeverReturnsAfterHavingBeenSceneryIsASubjectUnlessOnlyHidden) {
  StartWith({});
  for (const Time time : {1s, 2s, 3s, 62s}) Observe(time, {Person(0.4F)});
  const SceneObject lorry{.box = {0.2F, 0.3F, 0.5F, 0.7F}, .texture_seed = 9, .detected = false};
  for (const Time time : {64s, 66s, 68s}) Observe(time, {lorry});
  EXPECT_FALSE(Observe(70s, {Person(0.4F)}).sightings.at(0).Active());
  for (const Time time : {72s, 74s}) Observe(time, {});
  const TrackChanges changes = Observe(80s, {Person(0.4F)});
  EXPECT_TRUE(changes.sightings.at(0).IsSubject());
  EXPECT_TRUE(changes.returns.empty());
}

TEST_F(Tracking, APlaceThatSomeoneDetectedCoversHasNotBeenSeenEmpty) {
  StartWith({Person(0.4F)});
  EXPECT_EQ(Observe(1s, {Person(0.44F)}).departures.size(), 1);
  EXPECT_EQ(Observe(2s, {Undetected(Person(0.4F))}).returns.size(), 1);
}

TEST_F(Tracking, WhoeverComesInAfterAnotherHasWalkedOutIsSomeoneElse) {
  StartWith({});
  const int track = Observe(0s, {Person(0.7F)}).sightings.at(0).track;
  Observe(1s, {Person(0.89F)});
  Observe(2s, {});
  EXPECT_NE(Observe(3s, {Person(0.7F)}).sightings.at(0).track, track);
}

TEST_F(Tracking, ACarThatPassesAParkedOneKeepsItsTrack) {
  const auto car = [](float x, float y, uint64_t texture_seed) {
    return SceneObject{
        .kind = Kind::kVehicle, .box = {x, y, 0.15F, 0.12F}, .texture_seed = texture_seed};
  };
  const SceneObject parked = car(0.2F, 0.3F, 1);
  StartWith({parked});
  const auto mover_at = [&](Time time, float x) {
    const std::vector<Sighting> sightings = Observe(time, {parked, car(x, 0.45F, 2)}).sightings;
    return std::ranges::max(sightings, {}, &Sighting::Active).track;
  };
  const int track = mover_at(1s, 0.2F);
  EXPECT_EQ(mover_at(2s, 0.42F), track);
}

TEST(SameView, ToleratesAVisitorAndDuskButNotAnotherPlace) {
  EXPECT_TRUE(SameView(Draw({}), Draw({Person(0.1F)}, 0.5F)));
  EXPECT_FALSE(SameView(Draw({}), Draw({}, 1, 7)));
}

}  // namespace
}  // namespace eyelid::vision
