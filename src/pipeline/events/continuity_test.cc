#include "pipeline/events/continuity.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <ranges>

#include "pipeline/events/event_builder.h"
#include "pipeline/events/video_events.h"
#include "testing/event_names.h"

namespace eyelid::pipeline {
namespace {

vision::Sighting PersonAt(float x, int track, vision::MotionState motion_state) {
  return {
      {{.score = 1, .box = {x, 0.5F, 0.1F, 0.3F}}, vision::Kind::kPerson, vision::Verdict::kFound},
      track,
      motion_state,
      true};
}

// Returns one second's observation by a tracker that began at `since`. It has a person who never
// moves, and a passer-by for four seconds from each of `visits`.
Observation SecondOf(int second, int since, const std::vector<int>& visits) {
  Observation observation;
  observation.time = second * 1s;
  observation.sightings = {PersonAt(
      0.8F, 0,
      second - since < 60 ? vision::MotionState::kNeverMoved : vision::MotionState::kScenery)};
  for (int visit = 0; visit < std::ssize(visits); ++visit) {
    if (const int into = second - visits[visit]; into >= 0 && into < 4)
      observation.sightings.push_back(
          PersonAt(0.1F * static_cast<float>(into), 1 + visit, vision::MotionState::kMoving));
  }
  return observation;
}

std::vector<std::pair<Time, bool>> StartsOf(const std::vector<Event>& events) {
  std::vector<std::pair<Time, bool>> starts;
  starts.reserve(events.size());
  for (const Event& event : events) starts.emplace_back(event.span.start, event.stationary);
  return starts;
}

// Applies changes as a hub's store does.
void ApplyChanges(const EventBuilder::Changes& changes, std::map<int64_t, Event>& stored) {
  for (const EventBuilder::Change& change : changes) {
    if (change.withdrawn) {
      stored.erase(change.event.id);
    } else {
      stored[change.event.id] = change.event;
    }
  }
}

RC_GTEST_PROP(Continuity, ALiveLogThatIsTrimmedAndRestartedHasTheEventsOfAScan, ()) {
  constexpr int kSeconds = 300;
  const auto anywhere = rc::gen::resize(rc::kNominalSize, rc::gen::inRange(2, kSeconds));
  const auto visits = *rc::gen::container<std::vector<int>>(4, anywhere);
  const int restart = *anywhere;

  std::vector<Observation> whole;
  std::map<int64_t, Event> stored;
  EventBuilder live({.new_id = [id = 0]() mutable { return ++id; }, .live = true});
  TrackRemapper remapper;
  for (int second = 0; second < kSeconds; ++second) {
    whole.push_back(SecondOf(second, 0, visits));
    if (second == restart) {
      remapper = TrackRemapper(live.next_track());
      live.Restore(live.MakeCheckpoint());
    }
    Observation observation = SecondOf(second, second < restart ? 0 : restart, visits);
    remapper.Apply(observation, live.stationary());
    live.Add(observation);
    ApplyChanges(live.Update(test::KindNames()), stored);
  }
  std::vector<Event> events;
  std::ranges::copy(std::views::values(stored), std::back_inserter(events));
  RC_ASSERT(StartsOf(events) == StartsOf(FindVideoEvents(whole, test::KindNames()).events));
}

TEST(Continuity, ASubjectSeenOnceBeforeARestartStillGetsItsConfirmedEvent) {
  EventBuilder live({.new_id = [id = 0]() mutable { return ++id; }, .live = true});
  for (int second = 0; second < 3; ++second) {
    if (second == 1) live.Restore(live.MakeCheckpoint());
    live.Add(SecondOf(second, 0, {}));
    live.Update(test::KindNames());
    ASSERT_EQ(live.events().size(), 1);
    EXPECT_EQ(live.events()[0].possible, second < 2);
  }
}

TEST(Continuity, AGlimpseLongAgoDoesNotHideSomeoneInThatPlace) {
  for (const std::vector<int>& visits : {std::vector<int>{}, {0}}) {
    EventBuilder live({.new_id = [id = 0]() mutable { return ++id; }, .live = true});
    for (int second = 0; second < 200; ++second) {
      Observation observation = SecondOf(second, 0, visits);
      if (second != 1) observation.sightings.erase(observation.sightings.begin());
      live.Add(observation);
      live.Update(test::KindNames());
    }
    live.Restart();
    for (const int second : {200, 201}) live.Add(SecondOf(second, 200, {}));
    live.Update(test::KindNames());
    ASSERT_EQ(live.events().size(), 1);
    EXPECT_TRUE(live.events()[0].stationary && !live.events()[0].possible);
  }
}

TEST(Continuity, AStatueThatIsHiddenAsALogBeginsGetsNoSecondEvent) {
  const vision::Sighting statue = PersonAt(0.8F, 0, vision::MotionState::kScenery);
  const std::array log = {Observation{{.departures = {{statue}}}},
                          Observation{{.sightings = {statue}, .returns = {0}}, {}, 5s}};
  EXPECT_TRUE(FindVideoEvents(log, test::KindNames(), {.stationary = {{{statue}}}}).events.empty());
}

TEST(Continuity, AVisitorWhoLeftDuringARestartLendsNothingToALaterFinding) {
  EventBuilder live({});
  live.Restore(
      {.stationary = {{{PersonAt(0.8F, 0, vision::MotionState::kStopped)}}}, .next_track = 1});
  TrackRemapper remapper(live.next_track());
  live.Add({});
  Observation later = SecondOf(10, 10, {});
  later.sightings[0].confirmed = false;
  remapper.Apply(later, live.stationary());
  EXPECT_FALSE(later.AnySubject());
}

TEST(Continuity, AnEventThatGrowsInASecondPassKeepsItsId) {
  EventBuilder builder({.new_id = [id = 100]() mutable { return ++id; }});
  const std::array earlier = {Event{.id = 7, .span = {16s, 17s}}};
  // The visit begins sooner than it was first found to, so at first it matches nothing.
  for (int second = 0; second < 30; ++second) {
    builder.Add(SecondOf(second, 0, {10, 14, 25}));
    builder.Update(test::KindNames(), earlier);
  }
  ASSERT_EQ(builder.events().size(), 3);
  EXPECT_EQ(builder.events()[1].span, (TimeSpan{10s, 17s}));
  EXPECT_EQ(builder.events()[1].id, 7);
  EXPECT_GT(builder.events()[2].id, 100);
}

RC_GTEST_PROP(Continuity, ALogHasTheSameEventsWhereverItIsResumedOrSplitWhileQuiet, ()) {
  constexpr int kSeconds = 200;
  const auto anywhere = rc::gen::resize(rc::kNominalSize, rc::gen::inRange(1, kSeconds));
  const auto visits = *rc::gen::container<std::vector<int>>(4, anywhere);
  const int cut = *anywhere;
  std::vector<Observation> whole;
  whole.reserve(kSeconds);
  for (int second = 0; second < kSeconds; ++second) whole.push_back(SecondOf(second, 0, visits));

  std::vector<Observation> resumed(whole.begin(), whole.begin() + cut);
  EventBuilder builder({.new_id = [id = 0]() mutable { return ++id; }});
  for (const Observation& observation : resumed) builder.Add(observation);
  builder.Update(test::KindNames());
  TrackRemapper remapper(builder.next_track());
  for (int second = cut; second < kSeconds; ++second)
    remapper.Apply(resumed.emplace_back(SecondOf(second, cut, visits)), builder.stationary());
  const auto expected = StartsOf(FindVideoEvents(whole, test::KindNames()).events);
  RC_ASSERT(StartsOf(FindVideoEvents(resumed, test::KindNames()).events) == expected);
  if (!builder.QuietAt(cut * 1s)) return;
  std::vector<Event> parts = builder.events();
  std::ranges::copy(
      FindVideoEvents(std::span(resumed).subspan(cut), test::KindNames(), builder.MakeCheckpoint())
          .events,
      std::back_inserter(parts));
  RC_ASSERT(StartsOf(parts) == expected);
}

}  // namespace
}  // namespace eyelid::pipeline
