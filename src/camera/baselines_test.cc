#include "camera/baselines.h"

#include <gtest/gtest.h>

namespace eyelid {
namespace {

// One character a frame, five a second: "f" fires, "#" is occupied, "F" is both. Returns "^" for
// each that was sent, and "|" after the end of a phase.
std::string Sent(Policy& policy, std::string_view frames) {
  std::string sent;
  for (int frame = 0; frame < std::ssize(frames); ++frame) {
    const bool fires = frames[frame] == 'f' || frames[frame] == 'F';
    const Situation now{
        .time = frame * 200ms, .doubt = Doubt::kNone, .fired = Cells(fires ? 1 : 0)};
    const bool asked = policy.Decide(now).has_value();
    Hearing hearing{.time = now.time};
    if (frames[frame] == '#' || frames[frame] == 'F')
      hearing.changes.sightings.emplace_back().verdict = Verdict::kFound;
    if (asked) policy.Hear(hearing);
    sent += asked ? '^' : '.';
    if (policy.EndedPhase()) sent += '|';
  }
  return sent;
}

TEST(Baselines, PeriodicSpacesItsShareEvenly) {
  EXPECT_EQ(Sent(*MakePeriodicPolicy(0.25), "............"), ".^...^...^..");
}

TEST(Baselines, FrigateAsksOnMotionAndForAWhileAfterAFind) {
  EXPECT_EQ(Sent(*MakeFrigatePolicy(1s), ".f..F.#......#."), ".^..^^^^^^^....");
}

TEST(Baselines, ThePublishedMethodAlternatesPhasesAndSlowsDownLazily) {
  PhaseOptions options{.plan = {{Phase::kTraining, 3}, {Phase::kExecution, 34}},
                       .frames_at_minimum_rate = 8};
  const std::string frames = "............F#.........................";
  EXPECT_EQ(Sent(*MakePhasedPolicy(options), frames), "^^^|.......^.^^^.^...^.......^.......^|^^");
  options.lazy_deactivation = false;
  EXPECT_EQ(Sent(*MakePhasedPolicy(options), frames), "^^^|.......^.^.......^.......^.......^|^^");
}

}  // namespace
}  // namespace eyelid
