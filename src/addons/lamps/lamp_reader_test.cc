#include "addons/lamps/lamp_reader.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "base/random.h"
#include "run/demo/lamp_video.h"

namespace eyelid::addons {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

using Edit = std::function<void(Plane&, int64_t frame)>;

std::vector<Lamp> ReadVideo(const run::LampVideo& lamp_video, const LightOptions& options = {},
                            const Edit& edit = {}) {
  LampReader reader(options, {});
  for (int64_t frame = 0; frame < lamp_video.frame_count(); ++frame) {
    Plane picture = lamp_video.Render(frame);
    if (edit) edit(picture, frame);
    reader.Read(video::MakeFrame(picture, lamp_video.TimeOf(frame)));
  }
  return reader.All();
}

std::vector<std::string> MessagesOf(const std::vector<Lamp>& lamps) {
  std::vector<std::string> messages;
  for (const Lamp& lamp : lamps) {
    if (lamp.IsSource()) messages.push_back(lamp.messages.size() == 1 ? lamp.messages[0] : "?");
  }
  return messages;
}

run::LampVideoOptions OneLamp() {
  return {.lamps = 1,
          .path = run::LampPath::kLateral,
          .messages = {"Hi"},
          .seconds = 0.8,
          .decoys = false};
}

ReadProblem ProblemWith(const run::LampVideoOptions& options) {
  const run::LampVideo lamp_video(options);
  const std::vector<Lamp> lamps = ReadVideo(lamp_video);
  const Box true_box = lamp_video.PlaceOf(0, lamp_video.frame_count() - 1);
  return std::ranges::max(lamps, {}, [&](const Lamp& lamp) { return Iou(lamp.box(), true_box); })
      .problem;
}

TEST(LampReader, ReadsAMessageAndAToneAndRejectsTheDecoys) {
  const run::LampVideo lamp_video(
      {.lamps = 2, .messages = {"Hi"}, .tones_hz = {3500}, .seconds = 0.8});
  std::vector<Lamp> lamps = ReadVideo(lamp_video);
  EXPECT_EQ(std::ranges::count(lamps, ReadProblem::kSteady, &Lamp::problem), 1);
  EXPECT_EQ(std::ranges::count(lamps, ReadProblem::kScenery, &Lamp::problem), 1);
  std::erase_if(lamps, std::not_fn(&Lamp::IsSource));
  std::ranges::sort(lamps, {}, [](const Lamp& lamp) { return lamp.box().x; });
  ASSERT_EQ(lamps.size(), 2);
  EXPECT_THAT(lamps[0].messages, ElementsAre("Hi"));
  EXPECT_NEAR(50'000 / lamps[1].period_rows.value(), 3500 * lamp_video.senders()[1].clock_rate, 20);
  EXPECT_GT(Iou(lamps[1].box(), lamp_video.PlaceOf(1, lamp_video.frame_count() - 1)), 0.93);
}

TEST(LampReader, NeedsNoRowRateForAMessageNorThePictureUpright) {
  run::LampVideoOptions options = OneLamp();
  options.row_rate = 32'000;
  const auto turn_upside_down = [](Plane& picture, int64_t /*frame*/) {
    std::ranges::reverse(picture.levels);
  };
  EXPECT_THAT(MessagesOf(ReadVideo(run::LampVideo(options), {}, turn_upside_down)),
              ElementsAre("Hi"));
}

TEST(LampReader, KeepsALampThatIsHiddenForAMoment) {
  run::LampVideoOptions options = OneLamp();
  options.seconds = 1.4;
  options.seconds_each_way = 20;
  const auto hide = [](Plane& picture, int64_t frame) {
    if (frame >= 15 && frame < 22) std::ranges::fill(picture.levels, 5);
  };
  EXPECT_THAT(MessagesOf(ReadVideo(run::LampVideo(options), {}, hide)), ElementsAre("Hi"));
}

TEST(LampReader, StopsReportingALampThatHasTurnedSteady) {
  run::LampVideoOptions options{
      .lamps = 1, .tones_hz = {2000}, .seconds_each_way = 1000, .decoys = false};
  const run::LampVideo modulated(options);
  options.exposure_us = 30'000;
  const run::LampVideo steady(options);
  LampReader reader({}, {});
  for (int frame = 0; frame < 35; ++frame) {
    reader.Read(
        video::MakeFrame((frame < 15 ? modulated : steady).Render(frame), steady.TimeOf(frame)));
    if (frame == 14) {
      EXPECT_EQ(MessagesOf(reader.Present()).size(), 1);
    }
  }
  EXPECT_THAT(MessagesOf(reader.Present()), IsEmpty());
  EXPECT_EQ(MessagesOf(reader.All()).size(), 1);
}

TEST(LampReader, IdentifiesAStationaryLampWhoseStripesStepByAThirdOfAPeriod) {
  for (const double hz : {2000, 2500, 3010}) {
    for (const uint64_t seed : {0, 1, 2}) {
      const run::LampVideo lamp_video({.lamps = 1,
                                       .tones_hz = {hz},
                                       .seconds = 0.5,
                                       .seconds_each_way = 1000,
                                       .decoys = false,
                                       .seed = seed});
      EXPECT_EQ(MessagesOf(ReadVideo(lamp_video)).size(), 1) << hz << ", " << seed;
    }
  }
}

TEST(LampReader, RejectsAGrilleThatShakesSlidesAndGrows) {
  Random random(1);
  LampReader reader({}, {});
  for (int frame = 0; frame < 60; ++frame) {
    Plane picture(320, 480);
    const float period = 14 + 0.05F * static_cast<float>(frame);
    const float top = 40 + 2.5F * static_cast<float>(frame) + random.Uniform(-6, 6);
    for (int y = 0; y < picture.height; ++y) {
      const float bars = (static_cast<float>(y) - top) / period;
      if (bars >= 0 && bars < 10 && bars - std::floor(bars) < 0.5F)
        std::fill_n(picture.Row(y) + 60, static_cast<int>(11 * period), 200);
    }
    reader.Read(video::MakeFrame(picture, frame * 33ms));
  }
  EXPECT_THAT(MessagesOf(reader.All()), IsEmpty());
  EXPECT_EQ(reader.All().at(0).problem, ReadProblem::kScenery);
}

TEST(LampReader, SaysWhenTheLampIsTooSmallOrTheExposureTooLong) {
  run::LampVideoOptions options = OneLamp();
  options.size_px = 120;
  EXPECT_EQ(ProblemWith(options), ReadProblem::kTooSmall);
  options = OneLamp();
  for (const double exposure_us : {200, 600}) {
    options.exposure_us = exposure_us;
    EXPECT_EQ(ProblemWith(options), ReadProblem::kLongExposure) << exposure_us;
  }
}

TEST(LampReader, TakesNoiseOfAnySizeWithoutFindingALamp) {
  Random random(2);
  LampReader reader({}, {});
  for (int frame = 0; frame < 200; ++frame) {
    Plane picture(random.Integer(1, 90), random.Integer(1, 90));
    const int brightest = random.Integer(0, 255);
    for (uint8_t& level : picture.levels) level = random.Integer(0, brightest);
    reader.Read(video::MakeFrame(picture, frame * 33ms));
  }
  EXPECT_THAT(MessagesOf(reader.All()), IsEmpty());
}

}  // namespace
}  // namespace eyelid::addons
