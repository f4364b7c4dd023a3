#include "vision/train/replay_buffer.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace eyelid::vision {
namespace {

constexpr size_t kCapacity = 100;
constexpr Box kPlace{0.4F, 0.4F, 0.1F, 0.3F};

Example FrameAt(Time time, bool occupied, bool fired = false) {
  auto view =
      std::make_shared<View>(View{.time = time, .fired = fired ? CellsUnder(kPlace) : CellMask()});
  const Sighting subject{
      {{.box = kPlace}, Kind::kPerson, Verdict::kFound}, 0, MotionState::kMoving, true, true, true};
  Example example = Example::OfFrame(view, std::span(&subject, occupied ? 1 : 0));
  for (int cell = 0; cell < kCellCount; ++cell) example.logits[cell] = view->fired[cell] ? 1 : -1;
  return example;
}

// Makes an example with a bright patch in the first cell.
Example HighContrastChange(Time time, std::span<const Finding> findings = {}, bool fired = true) {
  auto view = std::make_shared<View>(View{.time = time, .fired = CellMask().set(0, fired)});
  for (int y = 0; y < kCellPx; ++y)
    std::fill(view->thumbnail.At(0, y), view->thumbnail.At(kCellPx, y), 200);
  Example example = Example::OfFrame(view, {}, findings);
  example.logits[0] = 1;
  return example;
}

class ReplayBufferTest : public testing::Test {
 protected:
  void Add(Example example) {
    buffer_.Add(std::move(example));
    buffer_.HoldBackUncertainNegatives();
  }
  template <typename Test>
  int64_t Count(Test test) {
    return std::ranges::count_if(buffer_.examples(), test);
  }

  ReplayBuffer buffer_{kCapacity};
};

TEST(Targets, AskForTheCentreIgnoreTheRimAndAlwaysHaveACell) {
  Targets large;
  large.AddSubject({0.25F, 0.25F, 0.5F, 0.5F});
  EXPECT_NEAR(static_cast<double>(large.positive.count()) / kCellCount, 0.04, 0.015);
  EXPECT_EQ(~large.negative, Dilate(CellsUnder({0.25F, 0.25F, 0.5F, 0.5F})));
  Targets tiny;
  tiny.AddSubject({0.51F, 0.51F, 0.005F, 0.01F});
  EXPECT_EQ(tiny.positive.count(), 1);
}

TEST_F(ReplayBufferTest, DoesNotTrustEmptyResponsesNextToAVisit) {
  for (const Time time : {0s, 19s, 20s, 21s, 40s}) Add(FrameAt(time, time == 20s, true));
  std::vector<bool> near_visit;
  for (const Example& example : buffer_.examples()) near_visit.push_back(example.near_visit);
  EXPECT_EQ(near_visit, std::vector({false, true, false, true, false}));
  EXPECT_EQ(buffer_.disagreements(), 2);
}

TEST_F(ReplayBufferTest, DoesNotTrustEmptyResponsesWhereASubjectWasEdgingIn) {
  Add(FrameAt(13s, false, true));
  Add(HighContrastChange(14s));
  Add(FrameAt(20s, true));
  EXPECT_TRUE(buffer_.examples()[0].near_visit);
  EXPECT_FALSE(buffer_.examples()[1].near_visit);
}

TEST_F(ReplayBufferTest, UsesAHighContrastChangeAsANegativeOnlyWhenItRecurs) {
  for (Time time{}; time < 8s; time += 200ms) Add(HighContrastChange(time));
  Add(HighContrastChange(60s));
  EXPECT_EQ(buffer_.disagreements(), 0);
  EXPECT_FALSE(buffer_.examples()[0].targets.negative[0]);
  Add(HighContrastChange(120s));
  EXPECT_EQ(buffer_.disagreements(), 42);
  buffer_.WithdrawNegatives(CellMask().set(0));
  EXPECT_EQ(buffer_.disagreements(), 0);
}

TEST_F(ReplayBufferTest, HoldsBackAHighContrastChangeOnWhichNoGateFired) {
  Add(HighContrastChange(0s, {}, false));
  EXPECT_FALSE(buffer_.examples()[0].targets.negative[0]);
}

TEST_F(ReplayBufferTest, UsesAnUnwantedCarAsANegativeButNeverASubjectOutsideTheZones) {
  Finding finding{
      {.box = {0, 0, 0.05F, 0.08F}}, Kind::kVehicle, Verdict::kUnwanted, RejectReason::kOtherKind};
  Add(HighContrastChange(0s, {&finding, 1}));
  EXPECT_EQ(buffer_.disagreements(), 1);
  finding.reject_reason = RejectReason::kOutsideZones;
  for (Time time = 20s; time < 200s; time += 20s) Add(HighContrastChange(time, {&finding, 1}));
  EXPECT_EQ(buffer_.disagreements(), 1);
}

TEST_F(ReplayBufferTest, StaysBoundedAndKeepsSubjectsAndMistakes) {
  for (int i = 0; i < 300; ++i) Add(FrameAt(i * 20s, i < 5, i < 8));
  EXPECT_EQ(buffer_.examples().size(), kCapacity);
  EXPECT_EQ(Count(&Example::occupied), 5);
  EXPECT_EQ(buffer_.disagreements(), 3);
}

TEST_F(ReplayBufferTest, HoldsOutOnlyTheLatestGroupsAndEachOfThemWhole) {
  for (int i = 0; i < 30; ++i) {
    Example example = FrameAt(i * 10s, false);
    example.split = Split::kHeldOut;
    example.group = i / 3;
    Add(example);
  }
  for (const Example& example : buffer_.examples())
    EXPECT_EQ(example.split == Split::kHeldOut, example.group >= 7);
}

}  // namespace
}  // namespace eyelid::vision
