#include "addons/radio/wake_decider.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "addons/radio/wake_state.h"

namespace eyelid::addons {
namespace {

constexpr float kNearDbm = -55;
constexpr float kFarDbm = -80;

// One receiver and a camera that wakes at once. A tag's level is given for each stretch of time.
class Yard {
 public:
  explicit Yard(std::vector<TagState> lessons = {{}}) : decider({}, std::move(lessons)) {}

  // Returns the share of it for which the camera was awake.
  double Pass(Time length, const RssiLevels& by_tag, bool in_view, bool held = false) {
    const int64_t slots = length / 500ms;
    double awake_slots = 0;
    for (int64_t slot = 0; slot < slots; ++slot) {
      now_ += 500ms;
      for (size_t tag = 0; tag < by_tag.size(); ++tag) {
        if (by_tag[tag] > kUnheardDbm)
          decider.OnReading(
              {.time = now_, .tag = tag, .rssi_dbm = by_tag[tag] + random_.Uniform(-4, 4)});
      }
      awake_slots += awake_ ? 1 : 0;
      awake_ = decider.Step({.end = now_,
                             .seen = awake_ ? std::optional(in_view ? 1.0 : 0.0) : std::nullopt,
                             .force_awake = held});
    }
    return awake_slots / static_cast<double>(slots);
  }
  // With the camera held awake.
  void Visit(const RssiLevels& away, const RssiLevels& near) {
    Pass(40s, away, false, true);
    Pass(2s, near, false, true);
    Pass(10s, near, true, true);
    Pass(5s, away, false, true);
  }
  void Learn() {
    for (int visit = 0; visit < 4; ++visit) Visit({kFarDbm}, {kNearDbm});
  }
  [[nodiscard]] const TagState& lesson(size_t tag = 0) const {
    return decider.learners()[tag].state();
  }

  WakeDecider decider;

 private:
  Random random_{1};
  Time now_{};
  bool awake_ = true;
};

TEST(WakeDecider, TrustsATagOnlyOnceItHasForetoldThreeVisits) {
  Yard yard;
  for (int visit = 0; visit < 4; ++visit) {
    EXPECT_FALSE(yard.lesson().trusted);
    yard.Visit({kFarDbm}, {kNearDbm});
  }
  EXPECT_TRUE(yard.lesson().trusted);
  EXPECT_LT(yard.Pass(300s, {kFarDbm}, false), 0.05);
  EXPECT_GT(yard.Pass(10s, {kNearDbm}, true), 0.85);
}

TEST(WakeDecider, NeverTrustsATagThatSaysNothingOfVisits) {
  Yard yard;
  for (int visit = 0; visit < 40; ++visit) yard.Visit({kNearDbm}, {kNearDbm});
  EXPECT_FALSE(yard.lesson().trusted);
}

TEST(WakeDecider, LooksNowAndThenAndStaysForASubjectWithNoTag) {
  Yard yard;
  yard.Learn();
  yard.Pass(20s, {kUnheardDbm}, false);
  EXPECT_GT(yard.Pass(300s, {kUnheardDbm}, true), 0.88);
  EXPECT_LT(yard.Pass(300s, {kUnheardDbm}, false), 0.05);
}

TEST(WakeDecider, TellsTagsApartThoughTheCameraCannot) {
  constexpr size_t kTags = 3;
  Yard yard{std::vector<TagState>(kTags)};
  const RssiLevels away(kTags, kFarDbm);
  const auto near = [&](size_t tag) {
    RssiLevels levels = away;
    levels[tag] = kNearDbm;
    return levels;
  };
  for (size_t visit = 0; visit < 45; ++visit) yard.Visit(away, near(visit / 3 % kTags));
  for (size_t tag = 0; tag < kTags; ++tag) {
    EXPECT_TRUE(yard.lesson(tag).trusted) << tag;
    EXPECT_LT(yard.Pass(120s, away, false), 0.08) << tag;
    EXPECT_GT(yard.Pass(10s, near(tag), true), 0.85) << tag;
  }
}

TEST(WakeDecider, LearnsABlindZoneCloseToTheCamera) {
  constexpr float kTooCloseDbm = -38;
  Yard yard;
  for (int visit = 0; visit < 6; ++visit) {
    yard.Visit({kFarDbm}, {kNearDbm});
    yard.Pass(30s, {kTooCloseDbm}, false, true);
  }
  ASSERT_TRUE(yard.lesson().trusted);
  EXPECT_LT(yard.Pass(120s, {kTooCloseDbm}, false), 0.05);
  EXPECT_GT(yard.Pass(10s, {kNearDbm}, true), 0.85);
}

TEST(WakeDecider, StillWakesForVisitsAfterHoursOfATagJustOutOfView) {
  Yard yard;
  yard.Learn();
  yard.Pass(std::chrono::hours(8), {kNearDbm}, false, true);
  yard.Pass(20s, {kFarDbm}, false);
  EXPECT_GT(yard.Pass(10s, {kNearDbm}, true), 0.7);
}

TEST(PresenceModel, FitsAVisitorWhoIsSeldomInView) {
  std::vector<RadioExample> examples;
  for (const double weight_away : {10.0, 1e3, 1e5}) {
    examples = {{.levels = {kNearDbm}, .seen = 1, .weight = 70},
                {.levels = {kNearDbm}, .weight = 30}};
    examples.resize(100, {.levels = {kFarDbm}, .weight = weight_away});
    const PresenceModel curve = PresenceModel::Fit(examples);
    EXPECT_NEAR(curve.Probability({kNearDbm}), 0.7, 0.1) << weight_away;
    EXPECT_LT(curve.Score({kFarDbm}), kSleepScore) << weight_away;
  }
}

TEST(RssiFilter, FallsSilentByItsReceiversOwnRate) {
  for (const Time interval : {Time(100ms), Time(5s), Time(60s)}) {
    RssiFilter signal;
    for (int i = 1; i <= 5; ++i) signal.Add(i * interval, kNearDbm);
    EXPECT_EQ(signal.interval(), interval);
    EXPECT_FLOAT_EQ(signal.Level(7 * interval), kNearDbm);
    EXPECT_EQ(signal.Level(8 * interval + 12s), kUnheardDbm);
  }
}

TEST(WakeState, LearningGoesOnFromWhatWasStored) {
  std::vector<TagState> lessons = {{}};
  for (int visit = 0; visit < 4; ++visit) {
    Yard yard(lessons);
    yard.Visit({kFarDbm}, {kNearDbm});
    const WakeState memory{.receivers = {"porch"}, .tags = {{"rex", yard.lesson()}}};
    lessons = {DecodeWakeState(EncodeWakeState(memory)).tags.at("rex")};
  }
  Yard yard(lessons);
  EXPECT_TRUE(yard.lesson().trusted);
  EXPECT_LT(yard.Pass(120s, {kFarDbm}, false), 0.05);
  EXPECT_GT(yard.Pass(10s, {kNearDbm}, true), 0.85);
}

TEST(WakeState, RefusesDamageAndLaterFormats) {
  EXPECT_THROW(DecodeWakeState(R"({"format":1,"camera")"), std::runtime_error);
  EXPECT_THROW(DecodeWakeState(R"({"format":2})"), NewerWakeFormatError);
  const WakeState no_curve{.tags = {{"rex", {.trusted = true}}}};
  EXPECT_THROW(DecodeWakeState(EncodeWakeState(no_curve)), std::runtime_error);
}

RC_GTEST_PROP(Curve, GivesAChanceWhateverItLearnsFrom, (uint64_t seed, uint8_t count)) {
  Random random(seed);
  const auto draw = [&] {
    RadioExample example{.levels = RssiLevels(random.Integer(0, 3)),
                         .seen = random.Integer(0, 2) / 2.0,
                         .weight = random.Chance(0.1) ? 1e4 : 1};
    for (float& level : example.levels) level = std::max(kUnheardDbm, random.Uniform(-130, -1));
    return example;
  };
  std::vector<RadioExample> examples(1 + count % 32);
  std::ranges::generate(examples, draw);
  PresenceModel curve = PresenceModel::Fit(examples);
  curve.Update(draw());
  const double chance = curve.Probability(draw().levels);
  RC_ASSERT(chance >= 0 && chance <= 1);
}

}  // namespace
}  // namespace eyelid::addons
