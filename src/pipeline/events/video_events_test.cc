#include "pipeline/events/video_events.h"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "testing/event_names.h"

namespace eyelid::pipeline {
namespace {

vision::Sighting Seen(vision::Kind kind, vision::MotionState motion_state, int track,
                      vision::Verdict verdict = vision::Verdict::kFound) {
  const vision::Detection detection{.label = static_cast<int>(kind),
                                    .score = 0.9F,
                                    .box = {0.1F * static_cast<float>(track), 0.2F, 0.1F, 0.3F}};
  return {{detection, kind, verdict}, track, motion_state, verdict == vision::Verdict::kFound};
}

// A script has one character for each second:
//   (space) no request        . an empty response
//   P a moving person         ? a moving person of whom the teacher is unsure
//   W a person who waits      u a person who has never moved
//   c a parked car            s the person `u`, as scenery
//   L the person `u` leaves   V the car leaves
//   R the car turns out to have been hidden
std::vector<Observation> LogOf(std::string_view script) {
  const std::map<char, vision::Sighting> sightings = {
      {'P', Seen(vision::Kind::kPerson, vision::MotionState::kMoving, 1)},
      {'?', Seen(vision::Kind::kPerson, vision::MotionState::kMoving, 2, vision::Verdict::kUnsure)},
      {'W', Seen(vision::Kind::kPerson, vision::MotionState::kStopped, 5)},
      {'c', Seen(vision::Kind::kVehicle, vision::MotionState::kScenery, 3)},
      {'u', Seen(vision::Kind::kPerson, vision::MotionState::kNeverMoved, 4)},
      {'s', Seen(vision::Kind::kPerson, vision::MotionState::kScenery, 4)}};
  std::vector<Observation> log;
  for (size_t second = 0; second < script.size(); ++second) {
    const char symbol = script[second];
    if (symbol == ' ') continue;
    Observation& observation = log.emplace_back();
    observation.time = std::chrono::seconds(second);
    if (sightings.contains(symbol)) observation.sightings.push_back(sightings.at(symbol));
    if (symbol == 'L' || symbol == 'V') {
      observation.departures.push_back(
          {.last = sightings.at(symbol == 'L' ? 'u' : 'c'),
           .when = {.start = observation.time - 1s, .end = observation.time}});
    }
    if (symbol == 'R') observation.returns.push_back(3);
  }
  return log;
}

std::string EventsOf(std::string_view script) {
  std::string text;
  for (const Event& event : FindVideoEvents(LogOf(script), test::KindNames()).events) {
    text += fmt::format("[{}-{}{}{}{}]", Seconds(event.span.start), Seconds(event.span.end),
                        event.stationary ? " still" : "", event.possible ? " possible" : "",
                        event.departed_labels.empty() ? "" : " vanished");
  }
  return text;
}

TEST(VideoEvents, EndWhenEmptyResponsesSpanTwoSeconds) {
  EXPECT_EQ(EventsOf(".PP..P...P"), "[1-5][9-9]");
}

TEST(VideoEvents, ContinueWhileAStoppedSubjectIsOnlyHidden) {
  EXPECT_EQ(EventsOf("WW.....W....P"), "[0-7][12-12]");
  EXPECT_EQ(FindVideoEvents(LogOf("WW.....W"), test::KindNames()).events.at(0).subjects.size(), 1);
}

TEST(VideoEvents, DoNotEndBetweenRequests) { EXPECT_EQ(EventsOf("P.          P"), "[0-12]"); }

TEST(VideoEvents, ListUnsureDetectionsSeparatelyUnlessTheyArePartOfAVisit) {
  EXPECT_EQ(EventsOf("??......?PP?..."), "[0-1 possible][9-10]");
}

TEST(VideoEvents, AParkedCarIsListedOnceAndEndsAVisitLikeAnEmptyResponse) {
  EXPECT_EQ(EventsOf("cccPcccPc"), "[3-3][7-7]");
  EXPECT_EQ(FindVideoEvents(LogOf("cccPcccPc"), test::KindNames()).scenery.size(), 1);
}

TEST(VideoEvents, SceneryThatDepartsMakesAnEventUnlessItWasHidden) {
  EXPECT_EQ(EventsOf("ccccV..."), "[3-4 vanished]");
  EXPECT_EQ(EventsOf("cccPPV.."), "[3-4 vanished]");
  EXPECT_EQ(EventsOf("ccccV..R"), "");
}

TEST(VideoEvents, APersonWhoNeverMovesGetsOneStationaryEvent) {
  EXPECT_EQ(EventsOf("uu....u..ss....s"), "[0-6 still]");
  EXPECT_EQ(EventsOf("..u....."), "[2-2 still possible]");
}

TEST(VideoEvents, APersonPresentFromTheStartWhoMovesIsNotStationary) {
  EXPECT_EQ(EventsOf("uu u LPP..."), "[0-7]");
}

RC_GTEST_PROP(VideoEvents, CoverEverySubjectAndNeverOverlap, ()) {
  const auto script =
      *rc::gen::container<std::string>(rc::gen::element('P', '?', 'c', '.', '.', ' '));
  std::vector<Event> events = FindVideoEvents(LogOf(script), test::KindNames()).events;
  std::erase_if(events, [](const Event& event) { return event.possible; });
  for (size_t i = 1; i < events.size(); ++i)
    RC_ASSERT(events[i].span.start - events[i - 1].span.end > vision::kVisitGap);
  for (size_t second = 0; second < script.size(); ++second) {
    const TimeSpan moment{.start = std::chrono::seconds(second),
                          .end = std::chrono::seconds(second)};
    const bool covered = std::ranges::any_of(
        events, [&](const Event& event) { return event.span.Overlaps(moment); });
    RC_ASSERT(covered || script[second] != 'P');
  }
}

}  // namespace
}  // namespace eyelid::pipeline
