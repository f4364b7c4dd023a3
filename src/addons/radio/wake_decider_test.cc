#include "addons/radio/wake_decider.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "addons/radio/wake_state.h"

namespace eyelid::addons {
namespace {

constexpr float kNearDbm = -55;
constexpr float kFarDbm = -80;

// One receiver and a camera that wakes at once. A tag's level is given for each stretch of time.
class SimulatedCamera {
 public:
  explicit SimulatedCamera(std::vector<TagState> tag_states = {{}})
      : decider({}, std::move(tag_states)) {}

  // Runs for `length`, and returns the share of that time for which the camera was awake.
  double RunFor(Time length, const RssiLevels& by_tag, bool in_view, bool force_awake = false) {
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
                             .force_awake = force_awake});
    }
    return awake_slots / static_cast<double>(slots);
  }
  // Simulates one visit, with the camera forced to stay awake.
  void Visit(const RssiLevels& away, const RssiLevels& near) {
    RunFor(40s, away, false, true);
    RunFor(2s, near, false, true);
    RunFor(10s, near, true, true);
    RunFor(5s, away, false, true);
  }
  void Learn() {
    for (int visit = 0; visit < 4; ++visit) Visit({kFarDbm}, {kNearDbm});
  }
  [[nodiscard]] const TagState& tag_state(size_t tag = 0) const {
    return decider.learners()[tag].state();
  }

  WakeDecider decider;

 private:
  Random random_{1};
  Time now_{};
  bool awake_ = true;
};

TEST(WakeDecider, TrustsATagOnlyOnceItHasPredictedThreeVisits) {
  SimulatedCamera camera;
  for (int visit = 0; visit < 4; ++visit) {
    EXPECT_FALSE(camera.tag_state().trusted);
    camera.Visit({kFarDbm}, {kNearDbm});
  }
  EXPECT_TRUE(camera.tag_state().trusted);
  EXPECT_LT(camera.RunFor(300s, {kFarDbm}, false), 0.05);
  EXPECT_GT(camera.RunFor(10s, {kNearDbm}, true), 0.85);
}

TEST(WakeDecider, NeverTrustsATagThatSaysNothingOfVisits) {
  SimulatedCamera camera;
  for (int visit = 0; visit < 40; ++visit) camera.Visit({kNearDbm}, {kNearDbm});
  EXPECT_FALSE(camera.tag_state().trusted);
}

TEST(WakeDecider, WakesNowAndThenAndStaysForASubjectWithNoTag) {
  SimulatedCamera camera;
  camera.Learn();
  camera.RunFor(20s, {kUnheardDbm}, false);
  EXPECT_GT(camera.RunFor(300s, {kUnheardDbm}, true), 0.88);
  EXPECT_LT(camera.RunFor(300s, {kUnheardDbm}, false), 0.05);
}

TEST(WakeDecider, TellsTagsApartThoughTheCameraCannot) {
  constexpr size_t kTags = 3;
  SimulatedCamera camera{std::vector<TagState>(kTags)};
  const RssiLevels away(kTags, kFarDbm);
  const auto near = [&](size_t tag) {
    RssiLevels levels = away;
    levels[tag] = kNearDbm;
    return levels;
  };
  for (size_t visit = 0; visit < 45; ++visit) camera.Visit(away, near(visit / 3 % kTags));
  for (size_t tag = 0; tag < kTags; ++tag) {
    EXPECT_TRUE(camera.tag_state(tag).trusted) << tag;
    EXPECT_LT(camera.RunFor(120s, away, false), 0.08) << tag;
    EXPECT_GT(camera.RunFor(10s, near(tag), true), 0.85) << tag;
  }
}

TEST(WakeDecider, LearnsABlindZoneCloseToTheCamera) {
  constexpr float kTooCloseDbm = -38;
  SimulatedCamera camera;
  for (int visit = 0; visit < 6; ++visit) {
    camera.Visit({kFarDbm}, {kNearDbm});
    camera.RunFor(30s, {kTooCloseDbm}, false, true);
  }
  ASSERT_TRUE(camera.tag_state().trusted);
  EXPECT_LT(camera.RunFor(120s, {kTooCloseDbm}, false), 0.05);
  EXPECT_GT(camera.RunFor(10s, {kNearDbm}, true), 0.85);
}

TEST(WakeDecider, StillWakesForVisitsAfterHoursOfATagJustOutOfView) {
  SimulatedCamera camera;
  camera.Learn();
  camera.RunFor(std::chrono::hours(8), {kNearDbm}, false, true);
  camera.RunFor(20s, {kFarDbm}, false);
  EXPECT_GT(camera.RunFor(10s, {kNearDbm}, true), 0.7);
}

TEST(PresenceModel, FitsAVisitorWhoIsSeldomInView) {
  std::vector<RadioExample> examples;
  for (const double weight_away : {10.0, 1e3, 1e5}) {
    examples = {{.levels = {kNearDbm}, .seen = 1, .weight = 70},
                {.levels = {kNearDbm}, .weight = 30}};
    examples.resize(100, {.levels = {kFarDbm}, .weight = weight_away});
    const PresenceModel model = PresenceModel::Fit(examples);
    EXPECT_NEAR(model.Probability({kNearDbm}), 0.7, 0.1) << weight_away;
    EXPECT_LT(model.Score({kFarDbm}), kSleepScore) << weight_away;
  }
}

TEST(RssiFilter, FallsSilentByItsReceiversOwnRate) {
  for (const Time interval : {Time(100ms), Time(5s), Time(60s)}) {
    RssiFilter filter;
    for (int i = 1; i <= 5; ++i) filter.Add(i * interval, kNearDbm);
    EXPECT_EQ(filter.interval(), interval);
    EXPECT_FLOAT_EQ(filter.Level(7 * interval), kNearDbm);
    EXPECT_EQ(filter.Level(8 * interval + 12s), kUnheardDbm);
  }
}

TEST(WakeState, LearningGoesOnFromWhatWasStored) {
  std::vector<TagState> tag_states = {{}};
  for (int visit = 0; visit < 4; ++visit) {
    SimulatedCamera camera(tag_states);
    camera.Visit({kFarDbm}, {kNearDbm});
    const WakeState state{.receivers = {"porch"}, .tags = {{"rex", camera.tag_state()}}};
    tag_states = {DecodeWakeState(EncodeWakeState(state)).tags.at("rex")};
  }
  SimulatedCamera camera(tag_states);
  EXPECT_TRUE(camera.tag_state().trusted);
  EXPECT_LT(camera.RunFor(120s, {kFarDbm}, false), 0.05);
  EXPECT_GT(camera.RunFor(10s, {kNearDbm}, true), 0.85);
}

TEST(WakeState, RefusesDamageAndLaterFormats) {
  EXPECT_THROW(DecodeWakeState(R"({"format":1,"camera")"), std::runtime_error);
  EXPECT_THROW(DecodeWakeState(R"({"format":2})"), NewerWakeFormatError);
  const WakeState no_model{.tags = {{"rex", {.trusted = true}}}};
  EXPECT_THROW(DecodeWakeState(EncodeWakeState(no_model)), std::runtime_error);
}

RC_GTEST_PROP(PresenceModel, GivesAProbabilityWhateverItLearnsFrom,
              (uint64_t seed, uint8_t count)) {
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
  PresenceModel model = PresenceModel::Fit(examples);
  model.Update(draw());
  const double probability = model.Probability(draw().levels);
  RC_ASSERT(probability >= 0 && probability <= 1);
}

}  // namespace
}  // namespace eyelid::addons
