#include "learn/learner.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "gate/input.h"
#include "gate/restlessness.h"
#include "media/frame.h"
#include "scene/scene.h"

namespace eyelid {
namespace {

Example Lesson(Time time, bool occupied, bool fired = false) {
  auto view = std::make_shared<View>();
  view->time = time;
  const Box box{0.4F, 0.4F, 0.1F, 0.3F};
  if (fired) view->fired = CellsUnder(box);
  const Sighting subject{
      {{.box = box}, Kind::kPerson, Verdict::kFound}, 0, Stance::kMoving, true, true, true};
  return {view, std::span(&subject, occupied ? 1 : 0)};
}

TEST(Targets, AskForTheCentreIgnoreTheRimAndAlwaysHaveACell) {
  Targets large;
  large.AddSubject({0.25F, 0.25F, 0.5F, 0.5F});
  EXPECT_NEAR(static_cast<double>(large.fire.count()) / kCellCount, 0.04, 0.015);
  EXPECT_EQ(~large.quiet, Widened(CellsUnder({0.25F, 0.25F, 0.5F, 0.5F})));
  Targets tiny;
  tiny.AddSubject({0.51F, 0.51F, 0.005F, 0.01F});
  EXPECT_EQ(tiny.fire.count(), 1);
}

TEST(Buffer, DoesNotTrustEmptyAnswersNextToAVisit) {
  Buffer buffer;
  for (const Time time : {0s, 9s, 10s, 11s, 20s}) buffer.Add(Lesson(time, time == 10s, true));
  std::vector<bool> doubtful;
  for (const Example& example : buffer.examples()) doubtful.push_back(example.doubtful);
  EXPECT_EQ(doubtful, std::vector({false, true, false, true, false}));
  EXPECT_EQ(buffer.disagreements(), 2);
}

TEST(Buffer, BelievesThatAPlainChangeIsNothingOnlyWhenItKeepsComingBack) {
  const auto overlooked = [](Time time) {
    auto view = std::make_shared<View>(View{.time = time, .fired = Cells().set(0)});
    for (int y = 0; y < kCellPx; ++y)
      std::fill(view->thumbnail.At(0, y), view->thumbnail.At(kCellPx, y), 200);
    return Example(view, {});
  };
  Buffer buffer;
  for (Time time{}; time < 8s; time += 200ms) buffer.Add(overlooked(time));
  buffer.Add(overlooked(60s));
  EXPECT_EQ(buffer.disagreements(), 0);
  EXPECT_FALSE(buffer.examples()[0].targets.quiet[0]);
  buffer.Add(overlooked(120s));
  EXPECT_EQ(buffer.disagreements(), 42);
}

TEST(Buffer, StaysBoundedAndKeepsSubjectsAndMistakes) {
  Buffer buffer;
  for (int i = 0; i < 1000; ++i) buffer.Add(Lesson(i * 10s, i < 5, i < 8));
  EXPECT_EQ(buffer.examples().size(), Buffer::kCapacity);
  EXPECT_EQ(std::ranges::count_if(buffer.examples(), &Example::occupied), 5);
  EXPECT_EQ(buffer.disagreements(), 3);
}

TEST(Learner, FindsSubjectsAfterSeeingOnlyAnEmptySceneAndLosesLittleToInt8) {
  const Scene scene({.actors = {Crossing(Kind::kPerson, {.start = 20s, .end = 28s}, 0.8F),
                                Crossing(Kind::kAnimal, {.start = 30s, .end = 38s}, 0.6F)}});
  Restlessness restlessness;
  Image previous = BlankThumbnail();
  for (int frame = 0; frame < 10; ++frame) {
    Image thumbnail = BlankThumbnail();
    Scaler().Scale(MakeFrame(scene.Render(frame)), thumbnail);
    if (frame > 0) restlessness.Update(thumbnail, previous, {});
    previous = thumbnail;
  }
  const auto view_at = [&](Time time) {
    auto view = std::make_shared<View>();
    view->time = time;
    Scaler scaler;
    scaler.Scale(MakeFrame(scene.Render(time / 200ms)), view->thumbnail);
    scaler.Scale(MakeFrame(scene.Render(0)), view->background);
    view->restlessness = restlessness.levels();
    return view;
  };
  Learner learner(0);
  for (Time time{}; !learner.WantsToTrain(); time += 400ms) learner.Add({view_at(time), {}});
  Network gate(learner.Train());
  EXPECT_FALSE(learner.WantsToTrain());

  Activations input = BlankInput();
  for (const Time time : {10s, 15s, 22s, 25s, 32s, 36s, 45s}) {
    const auto view = view_at(time);
    EncodeInput(*view, input);
    const CellScores logits = gate.Score(input);
    EXPECT_EQ(std::ranges::max(logits) > 4, time > 20s && time < 40s) << Seconds(time);
    // Far above the threshold, activations may clip.
    const float exact = std::ranges::max(learner.float_gate().Score(input));
    EXPECT_NEAR(std::ranges::max(logits), exact, 0.5 + 0.2 * std::max(exact, 0.0F));
  }
  learner.Add(Lesson(50s, true), /*missed=*/true);
  EXPECT_TRUE(learner.WantsToTrain());
}

}  // namespace
}  // namespace eyelid
