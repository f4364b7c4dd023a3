#include "pipeline/learn/learner.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "pipeline/learn/trainer.h"
#include "run/demo/scene.h"
#include "video/media/frame.h"
#include "vision/gate/temporal_noise.h"
#include "vision/train/float_inference.h"

namespace eyelid::pipeline {
namespace {

class Learning : public testing::Test {
 protected:
  // Training is slow, so the tests share one first gate, which has seen only the empty scene.
  static const LearnerState& Trained() {
    static const LearnerState kState = [] {
      const std::unique_ptr<Learner> learner = MakeLearner({});
      for (Time time{}; !learner->gate(); time += 400ms)
        Teach(*learner, time, {SendReason::kLearning, 1, FailOpenReason::kUntrained});
      return learner->SaveState().value();
    }();
    return kState;
  }

  static const run::Scene& Yard() {
    static const run::Scene kScene(
        {.actors = {run::Crossing(vision::Kind::kPerson, {.start = 20s, .end = 28s}, 0.8F),
                    run::Crossing(vision::Kind::kAnimal, {.start = 30s, .end = 38s}, 0.6F)}});
    return kScene;
  }

  static std::shared_ptr<vision::View> ViewAt(Time time) {
    const auto thumbnail = [](int64_t frame) {
      Image image = vision::BlankThumbnail();
      video::Scaler().Scale(video::MakeFrame(Yard().Render(frame)), image);
      return image;
    };
    static const std::vector<uint8_t> kNoiseLevels = [&] {
      vision::TemporalNoise temporal_noise;
      for (int frame = 1; frame < 10; ++frame)
        temporal_noise.Update(thumbnail(frame), thumbnail(frame - 1), {});
      return temporal_noise.levels();
    }();
    return std::make_shared<vision::View>(
        vision::View{time, thumbnail(time / 200ms), thumbnail(0), kNoiseLevels});
  }

  // With `unseen`, the teacher also finds a subject there that does not show in the picture.
  static std::optional<Gate> Teach(Learner& learner, Time time, const SendDecision& send_decision,
                                   std::optional<Box> unseen = {}) {
    Observation observation{{}, send_decision, time};
    for (const run::Scene::Presence& presence : Yard().Present(time / 200ms)) unseen = presence.box;
    if (unseen)
      observation.sightings.push_back(
          {{{.box = *unseen}, vision::Kind::kPerson, vision::Verdict::kFound},
           0,
           vision::MotionState::kMoving,
           true,
           true,
           true});
    return learner.Learn({observation, ViewAt(time)});
  }
};

TEST_F(Learning, FindsSubjectsAfterSeeingOnlyAnEmptySceneAndLosesLittleToInt8) {
  const Gate gate = MakeLearner({}, Trained())->gate().value();
  EXPECT_EQ(gate.fail_open, FailOpenReason::kNone);
  vision::Network network(gate.weights);
  Random random(0);
  vision::FloatGate exact({}, random);
  exact.Restore(Trained().parameters);
  for (const Time time : {10s, 15s, 22s, 25s, 32s, 36s, 45s}) {
    const float score = std::ranges::max(network.Score(*ViewAt(time)));
    EXPECT_EQ(score > gate.threshold, time > 20s && time < 40s) << Seconds(time);
    // Far above the threshold, activations may clip.
    const float unrounded =
        std::ranges::max(vision::ScoreInFloat(exact.Weights(), network.input()));
    EXPECT_NEAR(score, unrounded, 0.5 + 0.2 * std::max(unrounded, 0.0F));
  }
}

TEST_F(Learning, AMissLowersTheThresholdAndFailsOpenUntilRetraining) {
  const std::unique_ptr<Learner> learner = MakeLearner({}, Trained());
  const Gate before = learner->gate().value();
  EXPECT_FALSE(Teach(*learner, 15s, {SendReason::kAudit, 0.01}));
  const Gate lowered = Teach(*learner, 22s, {SendReason::kAudit, 0.01}).value();
  EXPECT_LT(lowered.threshold, before.threshold - 1);
  EXPECT_EQ(lowered.fail_open, FailOpenReason::kAuditMiss);
  for (Time time = 23s; time < 28s; time += 1s)
    Teach(*learner, time, {SendReason::kRecheck, 1, FailOpenReason::kAuditMiss});
  EXPECT_EQ(learner->stats().gates_trained, 1);
  EXPECT_EQ(learner->gate().value().fail_open, FailOpenReason::kNone);
  EXPECT_LT(learner->gate().value().threshold, before.threshold - 1);
}

TEST_F(Learning, FailsOpenWhenAHeldOutVisitShowsLowRecallAndUsesQuartersForTinyOnes) {
  const std::unique_ptr<Learner> learner = MakeLearner({}, Trained());
  const auto visit = [&](Time start, std::optional<Box> unseen) {
    for (const Time time : {start, start + 1s}) Teach(*learner, time, {SendReason::kFired}, unseen);
    Teach(*learner, start + 19s, {SendReason::kEndCheck});
  };
  visit(22s, {});
  visit(34s, {});
  EXPECT_EQ(learner->gate().value().fail_open, FailOpenReason::kNone);
  const Box tiny{0.7F, 0.9F, 0.01F, 0.03F};
  visit(60s, tiny);
  EXPECT_EQ(learner->gate().value().fail_open, FailOpenReason::kLowRecall);
  EXPECT_FALSE(learner->gate().value().use_quarters);
  visit(90s, tiny);
  EXPECT_TRUE(learner->gate().value().use_quarters);
  EXPECT_EQ(learner->stats().gates_trained, 0);
}

TEST_F(Learning, ABlindStoredGateFailsOpenAndADamagedOneIsRefused) {
  LearnerState state = Trained();
  state.weights.value().head_bias = -100;
  EXPECT_EQ(MakeLearner({}, state)->gate().value().fail_open, FailOpenReason::kLowRecall);
  state.parameters.pop_back();
  EXPECT_THROW(MakeLearner({}, state), std::invalid_argument);
}

TEST_F(Learning, AStoredGateThatIsBlindWhereItWasTaughtToBeQuietUnlearnsThat) {
  LearnerState state = Trained();
  vision::CellMask path;
  for (Time time = 22s; time < 26s; time += 1s) {
    // This is a walker whom the teacher overlooked, stored as an ordinary negative example.
    vision::Example& example =
        state.examples.emplace_back(vision::Example::OfFrame(ViewAt(time), {}));
    example.unexplained.reset();
    path |= example.HardNegativeCells();
  }
  const vision::Network healthy(state.weights.value());
  state.weights.value().head_bias = -100;
  std::vector<vision::Network> gates = {healthy, vision::Network(state.weights.value())};
  Random random(0);
  const std::vector<vision::Validation> validations =
      vision::ValidateGates(gates, state.examples, vision::Medium::kVideo, random);
  ASSERT_TRUE(path.any());
  EXPECT_EQ(validations[0].blind_cells & path, vision::CellMask());
  EXPECT_EQ(validations[1].blind_cells & path, path);

  const std::unique_ptr<Learner> learner = MakeLearner({}, state);
  for (Time time = 5s; time < 10s; time += 1s)
    Teach(*learner, time, {SendReason::kLearning, 1, FailOpenReason::kLowRecall});
  const Gate retrained = learner->gate().value();
  EXPECT_EQ(retrained.fail_open, FailOpenReason::kNone);
  EXPECT_GT(std::ranges::max(vision::Network(retrained.weights).Score(*ViewAt(24s))),
            retrained.threshold);
  for (const LearnerState kept = learner->SaveState().value();
       const vision::Example& example : kept.examples)
    EXPECT_FALSE(example.view->time > 20s && !example.near_visit);
}

TEST_F(Learning, TrainsEverMoreSeldomInAViewThatItNeverComesToKnow) {
  const std::unique_ptr<Learner> learner = MakeLearner({}, Trained());
  for (Time time = 40s; time < 59s; time += 1s)
    Teach(*learner, time, {SendReason::kLearning, 1, FailOpenReason::kNewView});
  EXPECT_EQ(learner->stats().gates_trained, 2);
}

TEST_F(Learning, KeepsTheGateInUseUnlessTheComparatorAcceptsAnother) {
  LearnerState state = Trained();
  Trainer trainer({}, 20, state);
  trainer.Train(1,
                [](const vision::Validation&, const vision::Validation&, bool) { return false; });
  EXPECT_EQ(trainer.network().value().weights(), Trained().weights);
  EXPECT_EQ(trainer.stats().gates_refused, 1);
  trainer.Train(
      1, [](const vision::Validation&, const vision::Validation&, bool) { return true; }, 1);
  EXPECT_NE(trainer.network().value().weights(), Trained().weights);
  EXPECT_EQ(trainer.stats().gates_distilled, 1);
}

}  // namespace
}  // namespace eyelid::pipeline
