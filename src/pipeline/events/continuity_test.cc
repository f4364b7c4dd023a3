#include "pipeline/events/continuity.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "pipeline/events/video_events.h"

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

RC_GTEST_PROP(Continuity, ALogHasTheSameEventsWhereverItIsResumedOrSplitWhileQuiet, ()) {
  constexpr int kSeconds = 200;
  const auto anywhere = rc::gen::resize(rc::kNominalSize, rc::gen::inRange(1, kSeconds));
  const auto visits = *rc::gen::container<std::vector<int>>(4, anywhere);
  const int cut = *anywhere;
  std::vector<Observation> whole;
  whole.reserve(kSeconds);
  for (int second = 0; second < kSeconds; ++second) whole.push_back(SecondOf(second, 0, visits));

  std::vector<Observation> resumed(whole.begin(), whole.begin() + cut);
  LogSummary summary;
  for (const Observation& observation : resumed) summary.Add(observation);
  TrackRemapper remapper(summary);
  for (int second = cut; second < kSeconds; ++second)
    remapper.Apply(resumed.emplace_back(SecondOf(second, cut, visits)));
  const auto expected = StartsOf(FindVideoEvents(whole).events);
  RC_ASSERT(StartsOf(FindVideoEvents(resumed).events) == expected);

  if (!summary.QuietAt(cut * 1s)) return;
  std::vector<Event> parts = FindVideoEvents(std::span(resumed).first(cut)).events;
  std::ranges::copy(FindVideoEvents(std::span(resumed).subspan(cut), summary.stationary()).events,
                    std::back_inserter(parts));
  RC_ASSERT(StartsOf(parts) == expected);
}

}  // namespace
}  // namespace eyelid::pipeline
