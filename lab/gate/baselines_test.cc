#include "lab/gate/baselines.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <utility>

#include "lab/gate/published_method.h"

namespace eyelid::lab {
namespace {

// `frames` has one character for each frame, at five a second: "f" fires, "#" is occupied and "F"
// is both. The result has "^" for each frame sent, and "|" after each that set `phase_ended`.
std::string Sent(pipeline::Scheduler& scheduler, std::string_view frames,
                 bool* phase_ended = nullptr) {
  std::string sent;
  for (int frame = 0; frame < std::ssize(frames); ++frame) {
    const bool fires = frames[frame] == 'f' || frames[frame] == 'F';
    const pipeline::FrameState now{.time = frame * 200ms,
                                   .fail_open = pipeline::FailOpenReason::kNone,
                                   .fired = vision::CellMask(fires ? 1 : 0)};
    const bool requested = scheduler.Decide(now).has_value();
    pipeline::ResponseSummary response{.time = now.time};
    if (frames[frame] == '#' || frames[frame] == 'F')
      response.changes.sightings.emplace_back().verdict = vision::Verdict::kFound;
    if (requested) scheduler.OnResponse(response);
    sent += requested ? '^' : '.';
    if (phase_ended != nullptr && std::exchange(*phase_ended, false)) sent += '|';
  }
  return sent;
}

TEST(Baselines, PeriodicSpacesItsShareEvenly) {
  EXPECT_EQ(Sent(*MakePeriodicScheduler(0.25), "............"), ".^...^...^..");
}

TEST(Baselines, FrigateSendsOnMotionAndForAWhileAfterADetection) {
  EXPECT_EQ(Sent(*MakeFrigateScheduler(1s), ".f..F.#......#."), ".^..^^^^^^^....");
}

TEST(Baselines, ThePublishedMethodAlternatesPhasesAndSlowsDownLazily) {
  PhaseOptions options{.plan = {{Phase::kTraining, 3}, {Phase::kExecution, 34}},
                       .frames_at_minimum_rate = 8};
  bool ended = false;
  const auto on_end = [&](Phase /*phase*/) { ended = true; };
  const std::string frames = "............F#.........................";
  EXPECT_EQ(Sent(*MakePhasedScheduler(options, on_end), frames, &ended),
            "^^^|.......^.^^^.^...^.......^.......^|^^");
  options.lazy_deactivation = false;
  EXPECT_EQ(Sent(*MakePhasedScheduler(options, on_end), frames, &ended),
            "^^^|.......^.^.......^.......^.......^|^^");
}

TEST(Baselines, AfterATrainingPhaseHalfIsKeptAndTheRestFilledFromTheLowestScoreOverTheFloor) {
  constexpr size_t kCapacity = 100;
  Random random(1);
  const auto scored = [](int count, int group) {
    std::vector<vision::Example> examples(count, vision::Example{.group = group});
    for (int i = 0; i < count; ++i) examples[i].logits.fill(static_cast<float>(i));
    return examples;
  };
  std::vector<vision::Example> buffer = Refill({}, scored(80, 1), kCapacity, 10, random);
  EXPECT_EQ(buffer.size(), 80);
  buffer = Refill(buffer, scored(200, 2), kCapacity, 10, random);
  EXPECT_EQ(std::ranges::count(buffer, 1, &vision::Example::group), 40);
  EXPECT_EQ(std::ranges::count_if(buffer,
                                  [](const vision::Example& example) {
                                    return example.group == 2 && example.logits[0] >= 10 &&
                                           example.logits[0] < 70;
                                  }),
            60);
  EXPECT_EQ(buffer.size(), kCapacity);
}

}  // namespace
}  // namespace eyelid::lab
