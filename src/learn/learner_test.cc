#include "learn/learner.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "gate/restlessness.h"
#include "learn/apprentice.h"
#include "media/frame.h"
#include "scene/scene.h"

namespace eyelid {
namespace {

class Learning : public testing::Test {
 protected:
  // Training is slow, so the tests share one first gate, which has seen only the empty scene.
  static const Memory& Trained() {
    static const Memory kMemory = [] {
      const std::unique_ptr<Learner> learner = MakeLearner({});
      for (Time time{}; !learner->gate(); time += 400ms)
        Teach(*learner, time, {Reason::kLearning, 1, Doubt::kUntrained});
      return learner->Remember().value();
    }();
    return kMemory;
  }

  static const Scene& Yard() {
    static const Scene kScene(
        {.actors = {Crossing(Kind::kPerson, {.start = 20s, .end = 28s}, 0.8F),
                    Crossing(Kind::kAnimal, {.start = 30s, .end = 38s}, 0.6F)}});
    return kScene;
  }

  static std::shared_ptr<View> ViewAt(Time time) {
    const auto thumbnail = [](int64_t frame) {
      Image image = BlankThumbnail();
      Scaler().Scale(MakeFrame(Yard().Render(frame)), image);
      return image;
    };
    static const std::vector<uint8_t> kRestlessness = [&] {
      Restlessness restlessness;
      for (int frame = 1; frame < 10; ++frame)
        restlessness.Update(thumbnail(frame), thumbnail(frame - 1), {});
      return restlessness.levels();
    }();
    return std::make_shared<View>(View{time, thumbnail(time / 200ms), thumbnail(0), kRestlessness});
  }

  // With `unseen`, the teacher also finds a subject of which nothing shows.
  static std::optional<Gate> Teach(Learner& learner, Time time, const Grounds& grounds,
                                   std::optional<Box> unseen = {}) {
    Observation observation{{}, grounds, time};
    for (const Scene::Presence& presence : Yard().Present(time / 200ms)) unseen = presence.box;
    if (unseen)
      observation.sightings.push_back({{{.box = *unseen}, Kind::kPerson, Verdict::kFound},
                                       0,
                                       Stance::kMoving,
                                       true,
                                       true,
                                       true});
    return learner.Learn({observation, ViewAt(time)});
  }
};

TEST_F(Learning, FindsSubjectsAfterSeeingOnlyAnEmptySceneAndLosesLittleToInt8) {
  const Gate gate = MakeLearner({}, Trained())->gate().value();
  EXPECT_EQ(gate.doubt, Doubt::kNone);
  Network network(gate.weights);
  Random random(0);
  FloatGate exact({}, random);
  exact.Restore(Trained().parameters);
  for (const Time time : {10s, 15s, 22s, 25s, 32s, 36s, 45s}) {
    const float score = std::ranges::max(network.Score(*ViewAt(time)));
    EXPECT_EQ(score > gate.threshold, time > 20s && time < 40s) << Seconds(time);
    // Far above the threshold, activations may clip.
    const float unrounded = std::ranges::max(exact.Score(network.input()));
    EXPECT_NEAR(score, unrounded, 0.5 + 0.2 * std::max(unrounded, 0.0F));
  }
}

TEST_F(Learning, AMissTightensTheGateAndOpensItUntilItIsRetrained) {
  const std::unique_ptr<Learner> learner = MakeLearner({}, Trained());
  const Gate before = learner->gate().value();
  EXPECT_FALSE(Teach(*learner, 15s, {Reason::kAudit, 0.01}));
  const Gate tightened = Teach(*learner, 22s, {Reason::kAudit, 0.01}).value();
  EXPECT_LT(tightened.threshold, before.threshold - 1);
  EXPECT_EQ(tightened.doubt, Doubt::kMissed);
  for (Time time = 23s; time < 28s; time += 1s)
    Teach(*learner, time, {Reason::kRecheck, 1, Doubt::kMissed});
  EXPECT_EQ(learner->record().gates_trained, 1);
  EXPECT_EQ(learner->gate().value().doubt, Doubt::kNone);
  EXPECT_LT(learner->gate().value().threshold, before.threshold - 1);
}

TEST_F(Learning, OpensWhenAHeldOutVisitShowsThatItFallsShortAndGrowsFineForTinyOnes) {
  const std::unique_ptr<Learner> learner = MakeLearner({}, Trained());
  const auto visit = [&](Time start, std::optional<Box> unseen) {
    for (const Time time : {start, start + 1s}) Teach(*learner, time, {Reason::kFired}, unseen);
    Teach(*learner, start + 19s, {Reason::kClosing});
  };
  visit(22s, {});
  visit(34s, {});
  EXPECT_EQ(learner->gate().value().doubt, Doubt::kNone);
  const Box tiny{0.7F, 0.9F, 0.01F, 0.03F};
  visit(60s, tiny);
  EXPECT_EQ(learner->gate().value().doubt, Doubt::kFallsShort);
  EXPECT_FALSE(learner->gate().value().fine);
  visit(90s, tiny);
  EXPECT_TRUE(learner->gate().value().fine);
  EXPECT_EQ(learner->record().gates_trained, 0);
}

TEST_F(Learning, ABlindGateFromMemoryStandsOpenAndADamagedOneIsRefused) {
  Memory memory = Trained();
  memory.weights.value().head_bias = -100;
  EXPECT_EQ(MakeLearner({}, memory)->gate().value().doubt, Doubt::kFallsShort);
  memory.parameters.pop_back();
  EXPECT_THROW(MakeLearner({}, memory), std::invalid_argument);
}

TEST_F(Learning, AStoredGateThatIsBlindWhereItWasTaughtToBeQuietUnlearnsThat) {
  Memory memory = Trained();
  Cells path;
  for (Time time = 22s; time < 26s; time += 1s) {
    // A walker whom the teacher did not name, stored as a plain example of nothing.
    Example& lesson = memory.examples.emplace_back(Example::OfFrame(ViewAt(time), {}));
    lesson.unexplained.reset();
    path |= lesson.TaughtQuiet();
  }
  const Network sound(memory.weights.value());
  memory.weights.value().head_bias = -100;
  std::vector<Network> gates = {sound, Network(memory.weights.value())};
  Random random(0);
  const std::vector<Exam> exams = Examine(gates, memory.examples, Medium::kVideo, random);
  ASSERT_TRUE(path.any());
  EXPECT_EQ(exams[0].blind & path, Cells());
  EXPECT_EQ(exams[1].blind & path, path);

  const std::unique_ptr<Learner> learner = MakeLearner({}, memory);
  for (Time time = 5s; time < 10s; time += 1s)
    Teach(*learner, time, {Reason::kLearning, 1, Doubt::kFallsShort});
  const Gate mended = learner->gate().value();
  EXPECT_EQ(mended.doubt, Doubt::kNone);
  EXPECT_GT(std::ranges::max(Network(mended.weights).Score(*ViewAt(24s))), mended.threshold);
  for (const Memory kept = learner->Remember().value(); const Example& example : kept.examples)
    EXPECT_FALSE(example.view->time > 20s && !example.doubtful);
}

TEST_F(Learning, TrainsEverMoreSeldomInAViewThatItNeverComesToKnow) {
  const std::unique_ptr<Learner> learner = MakeLearner({}, Trained());
  for (Time time = 40s; time < 59s; time += 1s)
    Teach(*learner, time, {Reason::kLearning, 1, Doubt::kNewView});
  EXPECT_EQ(learner->record().gates_trained, 2);
}

TEST_F(Learning, KeepsTheGateInUseUnlessTheJudgeAcceptsAnother) {
  Memory memory = Trained();
  Apprentice apprentice({}, 20, memory);
  apprentice.Train(1, [](const Exam&, const Exam&, bool) { return false; });
  EXPECT_EQ(apprentice.network().value().weights(), Trained().weights);
  EXPECT_EQ(apprentice.record().gates_refused, 1);
  apprentice.Train(1, [](const Exam&, const Exam&, bool) { return true; }, 1);
  EXPECT_NE(apprentice.network().value().weights(), Trained().weights);
  EXPECT_EQ(apprentice.record().gates_distilled, 1);
}

}  // namespace
}  // namespace eyelid
