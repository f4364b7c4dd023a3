#include "vision/track/tracker.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "base/random.h"
#include "vision/track/correlation.h"

namespace eyelid::vision {
namespace {

// Something with a look of its own, which goes with it.
struct Thing {
  Kind kind = Kind::kPerson;
  Box box;
  uint64_t look = 0;
  bool detected = true;
};

Thing Car(float x = 0.4F) {
  return {.kind = Kind::kVehicle, .box = {x, 0.5F, 0.25F, 0.25F}, .look = 1};
}
Thing Person(float x) { return {.box = {x, 0.4F, 0.1F, 0.5F}, .look = 2}; }
Thing Unnoticed(Thing thing) {
  thing.detected = false;
  return thing;
}

Image Draw(const std::vector<Thing>& things, float light = 1, uint64_t place = 0) {
  Image image = BlankThumbnail();
  const auto paint = [&](const Box& box, uint64_t look) {
    Random random(look);
    const GridRect rect = PixelsUnder(box);
    for (int y = rect.top; y < rect.bottom; ++y) {
      for (int x = rect.left; x < rect.right; ++x) {
        std::fill_n(image.At(x, y), Image::kChannels,
                    static_cast<uint8_t>(light * random.Uniform(0, 255)));
      }
    }
  };
  paint(kWholePicture, place);
  for (const Thing& thing : things) paint(thing.box, thing.look);
  return image;
}

class Tracking : public testing::Test {
 protected:
  void StartWith(const std::vector<Thing>& things) {
    background_ = Draw(things);
    See(0s, things);
  }
  [[nodiscard]] std::shared_ptr<View> ViewOf(Time time, const std::vector<Thing>& things,
                                             float light = 1) const {
    return std::make_shared<View>(
        View{.time = time, .thumbnail = Draw(things, light), .background = background_});
  }
  TrackChanges See(Time time, const std::vector<Thing>& things, float light = 1, float jitter = 1) {
    std::vector<Finding> findings;
    for (const Thing& thing : things) {
      if (thing.detected)
        findings.push_back(
            {{.score = 0.9F, .box = thing.box.Scaled(jitter)}, thing.kind, Verdict::kFound});
    }
    return tracker_.Update(ViewOf(time, things, light), findings, trails_).changes;
  }
  void Park() {
    StartWith({Car()});
    for (const Time time : {1s, 2s, 20s}) See(time, {Car()});
  }

  Tracker tracker_;
  Image background_;
  std::vector<Trajectory> trails_;
};

TEST_F(Tracking, AParkedCarStaysPutThroughJitterFlickerAndShadow) {
  StartWith({Car()});
  EXPECT_EQ(See(1s, {Car()}, 1, 1.6F).sightings.at(0).motion_state, MotionState::kNeverMoved);
  EXPECT_TRUE(See(5s, {Unnoticed(Car())}, 0.6F).departures.empty());
  const Sighting later = See(30s, {Car()}, 0.6F, 0.6F).sightings.at(0);
  EXPECT_EQ(later.motion_state, MotionState::kScenery);
  EXPECT_EQ(later.track, 0);
}

TEST_F(Tracking, APersonInFrontOfAParkedCarIsTheOnlySubject) {
  Park();
  for (int step = 0; step < 8; ++step) {
    const TrackChanges changes =
        See(30s + step * 1s, {Car(), Person(0.3F + 0.05F * static_cast<float>(step))});
    ASSERT_EQ(changes.sightings.size(), 2);
    for (const Sighting& sighting : changes.sightings) {
      EXPECT_EQ(sighting.IsSubject(), sighting.kind == Kind::kPerson) << step;
    }
  }
}

TEST_F(Tracking, AVehicleIsSceneryAfterTenSecondsAndAPersonAfterSixty) {
  StartWith({});
  const auto stances = [&](Time time) {
    std::map<Kind, MotionState> by_kind;
    for (const Sighting& sighting : See(time, {Car(), Person(0.1F)}).sightings)
      by_kind[sighting.kind] = sighting.motion_state;
    return std::pair(by_kind.at(Kind::kVehicle), by_kind.at(Kind::kPerson));
  };
  EXPECT_EQ(stances(1s), std::pair(MotionState::kMoving, MotionState::kMoving));
  EXPECT_EQ(stances(10s), std::pair(MotionState::kStopped, MotionState::kStopped));
  EXPECT_EQ(stances(11s), std::pair(MotionState::kScenery, MotionState::kStopped));
  EXPECT_EQ(stances(61s), std::pair(MotionState::kScenery, MotionState::kScenery));
}

TEST_F(Tracking, ACarThatIsNamedOnlyOnceItIsInTheBackgroundHasStillArrived) {
  StartWith({});
  See(20s, {Unnoticed(Car())});
  background_ = Draw({Car()});
  EXPECT_TRUE(See(22s, {Car()}).sightings.at(0).IsSubject());
  EXPECT_TRUE(See(25s, {Car()}).sightings.at(0).IsSubject());
  EXPECT_EQ(See(33s, {Car()}).sightings.at(0).motion_state, MotionState::kScenery);
  EXPECT_EQ(See(35s, {Car()}).sightings.at(0).motion_state, MotionState::kScenery);
}

TEST_F(Tracking, ACarThatCreepsAsSlowlyAsTheBackgroundIsASubject) {
  Park();
  bool found = false;
  for (int step = 1; step <= 20; ++step) {
    const Thing car = Car(0.4F + static_cast<float>(step) / kThumbnailWidth);
    background_ = Draw({car});
    found = See(20s + step * 1s, {car}).sightings.at(0).IsSubject() || found;
  }
  EXPECT_TRUE(found);
}

TEST_F(Tracking, SceneryThatMovesIsASubjectAgain) {
  Park();
  EXPECT_TRUE(See(30s, {Car(0.5F)}).sightings.at(0).IsSubject());
}

TEST_F(Tracking, NoticesWhenSceneryGoesWithNoHelpFromTheGate) {
  Park();
  EXPECT_FALSE(tracker_.SceneryChanged(*ViewOf(40s, {Car()})));
  EXPECT_TRUE(tracker_.SceneryChanged(*ViewOf(41s, {})));
  EXPECT_TRUE(See(41s, {}).departures.empty());
  const Departure departure = See(43s, {}).departures.at(0);
  EXPECT_EQ(departure.last.motion_state, MotionState::kScenery);
  EXPECT_EQ(departure.when, (TimeSpan{.start = 40s, .end = 41s}));
}

TEST_F(Tracking, TakesBackTheDepartureOfWhatWasOnlyHidden) {
  Park();
  const Thing tarpaulin{.box = Car().box, .look = 9, .detected = false};
  See(30s, {tarpaulin});
  EXPECT_EQ(See(33s, {tarpaulin}).departures.size(), 1);
  const TrackChanges changes = See(40s, {Car()});
  EXPECT_EQ(changes.returns, std::vector{0});
  EXPECT_FALSE(changes.sightings.at(0).Active());
}

TEST_F(Tracking, LightsOutIsNoDeparture) {
  Park();
  for (const Time time : {30s, 33s, 36s})
    EXPECT_TRUE(See(time, {Unnoticed(Car())}, 0).departures.empty());
}

TEST_F(Tracking, WhoeverWasThereFromTheStartDepartsOnMoving) {
  StartWith({Person(0.5F)});
  const TrackChanges changes = See(1s, {Person(0.55F)});
  EXPECT_TRUE(changes.sightings.at(0).IsSubject());
  EXPECT_EQ(changes.departures.at(0).last.motion_state, MotionState::kNeverMoved);
}

TEST_F(Tracking, TwoWhoChangePlacesKeepTheirTracksByTheirTrails) {
  StartWith({});
  const std::vector<Sighting> first = See(1s, {Person(0.3F), Person(0.6F)}).sightings;
  const int left_track =
      std::ranges::min(first, {}, [](const Sighting& one) { return one.box.x; }).track;
  const auto trajectory = [](float from, float to) {
    return Trajectory{{1s, Person(from).box}, {1500ms, Person(0.45F).box}, {2s, Person(to).box}};
  };
  trails_ = {trajectory(0.3F, 0.6F), trajectory(0.6F, 0.3F)};
  for (const Sighting& sighting : See(2s, {Person(0.3F), Person(0.6F)}).sightings) {
    EXPECT_EQ(sighting.track == left_track, sighting.box.x > 0.5F);
    ASSERT_EQ(sighting.trajectory.size(), 1);
    EXPECT_NEAR(sighting.trajectory[0].box.x, 0.45, 1e-4);
  }
}

TEST_F(Tracking, OneWhoStandsIsTheSameAfterBeingHiddenButNotAfterLeaving) {
  StartWith({});
  const int track = See(1s, {Person(0.4F)}).sightings.at(0).track;
  See(2s, {Person(0.4F)});
  const Thing lorry{.box = {0.3F, 0.3F, 0.4F, 0.7F}, .look = 9, .detected = false};
  for (const Time time : {3s, 5s, 9s}) See(time, {lorry});
  EXPECT_TRUE(tracker_.subject_cells().none());
  EXPECT_EQ(See(10s, {Person(0.4F)}).sightings.at(0).track, track);
  for (const Time time : {11s, 13s}) See(time, {});
  EXPECT_NE(See(14s, {Person(0.4F)}).sightings.at(0).track, track);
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
  for (const Time time : {1s, 2s, 3s, 62s}) See(time, {Person(0.4F)});
  const Thing lorry{.box = {0.2F, 0.3F, 0.5F, 0.7F}, .look = 9, .detected = false};
  for (const Time time : {64s, 66s, 68s}) See(time, {lorry});
  EXPECT_FALSE(See(70s, {Person(0.4F)}).sightings.at(0).Active());
  for (const Time time : {72s, 74s}) See(time, {});
  const TrackChanges changes = See(80s, {Person(0.4F)});
  EXPECT_TRUE(changes.sightings.at(0).IsSubject());
  EXPECT_TRUE(changes.returns.empty());
}

TEST_F(Tracking, WhoeverComesInAfterAnotherHasWalkedOutIsSomeoneElse) {
  StartWith({});
  const int track = See(0s, {Person(0.7F)}).sightings.at(0).track;
  See(1s, {Person(0.89F)});
  See(2s, {});
  EXPECT_NE(See(3s, {Person(0.7F)}).sightings.at(0).track, track);
}

TEST_F(Tracking, ACarThatPassesAParkedOneKeepsItsTrack) {
  const auto car = [](float x, float y, uint64_t look) {
    return Thing{.kind = Kind::kVehicle, .box = {x, y, 0.15F, 0.12F}, .look = look};
  };
  const Thing parked = car(0.2F, 0.3F, 1);
  StartWith({parked});
  const auto mover_at = [&](Time time, float x) {
    const std::vector<Sighting> sightings = See(time, {parked, car(x, 0.45F, 2)}).sightings;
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
