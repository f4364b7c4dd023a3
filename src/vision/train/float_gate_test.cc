#include "vision/train/float_gate.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "vision/train/augment.h"
#include "vision/train/float_inference.h"
#include "vision/train/validation.h"

namespace eyelid::vision {
namespace {

// Every other one has a white box on its grey.
std::vector<Example> Boxes(int count, Random& random) {
  std::vector<Example> examples;
  for (int i = 0; i < count; ++i) {
    const auto view = std::make_shared<View>();
    view->thumbnail = {kThumbnailWidth, kThumbnailHeight,
                       static_cast<uint8_t>(random.Integer(40, 90))};
    const Finding box{{.box = {random.Uniform(0, 0.8F), random.Uniform(0, 0.7F), 0.15F, 0.25F}},
                      Kind::kAnimal,
                      Verdict::kFound};
    const GridRect rect = PixelsUnder(box.box);
    for (int y = rect.top; y < rect.bottom && i % 2 == 1; ++y) {
      std::fill(view->thumbnail.At(rect.left, y), view->thumbnail.At(rect.right, y), 255);
    }
    DropBackground(*view);
    examples.push_back(Example::OfPicture(view, {&box, static_cast<size_t>(i % 2)}));
  }
  return examples;
}

template <typename Score>
double Auc(const std::vector<Example>& examples, Score score) {
  std::array<std::vector<WeightedScore>, 2> scores;
  Activations input = BlankInput();
  for (const Example& example : examples) {
    EncodeInput(*example.view, input);
    scores.at(example.occupied() ? 1 : 0).push_back({std::ranges::max(score(input))});
  }
  return AreaUnderCurve(scores[1], scores[0]);
}

TEST(FloatGate, EveryRecipeLearnsAndEveryPrecisionKeepsIt) {
  constexpr int kSteps = 30;
  Random random(1);
  const std::vector<Example> training = Boxes(40, random);
  const std::vector<Example> test = Boxes(20, random);
  FloatGate mentor({GateSize::kLarge, Augmentation::kPlain, Loss::kWithBoxes}, random);
  const GateWeights large = Quantise(mentor.Train(training, kSteps, random));
  FloatGate small({GateSize::kSmall, Augmentation::kPlain, Loss::kObjectness}, random);
  const FloatWeights trained = small.Train(training, kSteps, random, &mentor);

  EXPECT_NEAR(
      static_cast<double>(Quantise(trained).Parameters()) / static_cast<double>(large.Parameters()),
      0.062, 0.005);
  EXPECT_EQ(
      Auc(test,
          [&](const Activations& input) { return ScoreInFloat(trained, input, Precision::kFp16); }),
      1);
  for (const GateWeights& weights :
       {large, Quantise(trained), Quantise(trained, 5), Quantise(trained, 4)}) {
    Network network(weights);
    EXPECT_EQ(Auc(test, [&](const Activations& input) { return network.Score(input); }), 1);
  }
  const std::vector<int8_t> narrow = Quantise(trained, 4).layers[1].weights;
  EXPECT_EQ(std::set(narrow.begin(), narrow.end()).size(), 15);

  // A gate trained without a background takes no notice of one.
  View view = *test[1].view;
  Network network(large);
  const CellScores alone = network.Score(view);
  view.background = test[0].view->thumbnail;
  EXPECT_EQ(network.Score(view), alone);
}

TEST(FloatGate, EachLossAndAMentorChangeWhatIsLearnedAndTheSameSeedDoesNot) {
  Random examples_random(1);
  const std::vector<Example> examples = Boxes(8, examples_random);
  const FloatGate mentor({.size = GateSize::kLarge}, examples_random);
  const auto train = [&](Loss loss, const FloatGate* model) {
    Random random(2);
    FloatGate gate({GateSize::kSmall, Augmentation::kPlain, loss}, random);
    gate.Train(examples, 3, random, model);
    return gate.State();
  };
  const std::vector<float> plain = train(Loss::kObjectness, nullptr);
  EXPECT_EQ(plain, train(Loss::kObjectness, nullptr));
  EXPECT_NE(plain, train(Loss::kWithBoxes, nullptr));
  EXPECT_NE(plain, train(Loss::kObjectness, &mentor));

  FloatGate other({.size = GateSize::kSmall}, examples_random);
  other.Restore(plain);
  EXPECT_EQ(other.State(), plain);
  EXPECT_THROW(other.Restore(mentor.State()), std::invalid_argument);
}

TEST(FloatGate, StoresEachFilterByInputBeforeRowAndColumn) {
  Random random(1);
  FloatGate gate({.size = GateSize::kSmall}, random);
  const size_t head_values = ShapeOf(GateSize::kSmall).back().outputs + 1;
  std::vector<float> state = gate.State();
  constexpr size_t kInput = 2;
  constexpr size_t kTap = 5;
  state.at(head_values + kInput * kFilterTaps + kTap) = 100;
  gate.Restore(state);
  const std::vector<float> weights = gate.Train(Boxes(2, random), 1, random).layers[0].weights;
  EXPECT_EQ(std::ranges::max_element(weights) - weights.begin(), kTap * kInputChannels + kInput);
}

TEST(FlipAndZoom, KeepsEachBoxOnItsSubject) {
  Random random(1);
  int checked = 0;
  for (const Example& example : Boxes(200, random)) {
    View view = *example.view;
    Targets targets = example.targets;
    FlipAndZoom(view, targets, random);
    for (const Box& box : targets.subjects) {
      const GridRect middle = PixelsUnder(box.Scaled(0.5F));
      EXPECT_EQ(view.thumbnail.At(middle.left, middle.top)[0], 255);
      EXPECT_EQ(view.thumbnail.At(middle.right - 1, middle.bottom - 1)[0], 255);
      ++checked;
    }
  }
  EXPECT_GT(checked, 70);
}

}  // namespace
}  // namespace eyelid::vision
