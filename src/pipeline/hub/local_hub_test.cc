#include "pipeline/hub/local_hub.h"

#include <gmock/gmock.h>

#include <deque>
#include <future>

#include "pipeline/camera/camera.h"
#include "run/demo/scene.h"
#include "vision/detect/colour_teacher.h"

namespace eyelid::pipeline {
namespace {

class BrokenTeacher : public vision::Teacher {
 public:
  [[nodiscard]] std::string name() const override { return "broken"; }
  [[nodiscard]] std::vector<vision::Label> labels() const override { return {}; }
  std::vector<vision::Detection> Detect(const vision::TeacherInput& /*input*/) override {
    throw std::runtime_error("out of order");
  }
};

// Delays what the hub sends by some frames, and delivers it twice, as a poor network might.
class PoorLink : public Link {
 public:
  PoorLink(Link& link, int delay_frames) : link_(link), in_flight_(delay_frames) {}
  void Send(DetectRequest request) override { link_.Send(std::move(request)); }
  std::optional<ToCamera> Receive() override { return arrived_.TryPop(); }
  void Tick() {
    in_flight_.emplace_back();
    while (const auto message = link_.Receive())
      in_flight_.back().insert(in_flight_.back().end(), 2, *message);
    for (const ToCamera& message : in_flight_.front()) arrived_.Push(message);
    in_flight_.pop_front();
  }

 private:
  Link& link_;
  std::deque<std::vector<ToCamera>> in_flight_;
  Channel<ToCamera> arrived_;
};

class HubLoop : public testing::Test {
 protected:
  [[nodiscard]] video::Frame FrameAt(int64_t number) const {
    return video::MakeFrame(scene_.Render(number), scene_.TimeOf(number), number);
  }

  run::Scene scene_{
      {.length = 45s,
       .actors = {run::Crossing(vision::Kind::kPerson, {.start = 15s, .end = 20s}, 0.8F),
                  run::Crossing(vision::Kind::kAnimal, {.start = 32s, .end = 35s}, 0.9F)}}};
  std::unique_ptr<vision::Teacher> teacher_ = vision::MakeColourTeacher();
  vision::LabelFilter wanted_{teacher_->labels(), {}};
  Analyser analyser_{{*teacher_, wanted_}, {.new_id = [id = 0]() mutable { return ++id; }}};
  HubCosts costs_;
};

TEST_F(HubLoop, FindsTheVisitsWhenMessagesComeLateAndTwice) {
  LocalHub hub(analyser_, vision::Medium::kVideo, MakeLearner({}), costs_);
  PoorLink poor(hub.link(), 4);
  Camera camera(0, {}, poor);
  camera.BeginClip("yard.mp4");
  for (int64_t frame = 0; frame < scene_.frame_count(); ++frame) {
    camera.ProcessFrame(FrameAt(frame));
    hub.Poll();
    poor.Tick();
    camera.Poll();
  }
  const std::vector<Observation> log = hub.TakeLog();
  analyser_.UpdateEvents();
  const std::vector<Event>& events = analyser_.events().events();
  ASSERT_EQ(events.size(), 2);
  EXPECT_NEAR(Seconds(events[0].span.start), 15.5, 1);
  EXPECT_NEAR(Seconds(events[1].span.start), 32.5, 1);
  EXPECT_EQ(costs_.frames_taught, log.size());
  EXPECT_LT(log.size(), 50);
}

TEST_F(HubLoop, CamerasOnTheirOwnThreadsShareATeacher) {
  constexpr int kFrames = 10;
  const auto run_camera = [&] {
    Analyser analyser({*teacher_, wanted_}, {});
    HubCosts costs;
    LocalHub hub(analyser, vision::Medium::kVideo, nullptr, costs);
    Camera camera(0, {.gate = GateMode::kOff}, hub.link());
    camera.BeginClip("yard.mp4");
    for (int frame = 0; frame < kFrames; ++frame) {
      camera.ProcessFrame(FrameAt(frame));
      hub.Poll();
      camera.Poll();
    }
    return costs.frames_taught;
  };
  std::future<int64_t> other = std::async(std::launch::async, run_camera);
  EXPECT_EQ(run_camera() + other.get(), 2 * kFrames);
}

TEST_F(HubLoop, DetectsInACropOfAStaticChangeThatNoFindingExplains) {
  run::Actor distant = run::Standing(vision::Kind::kPerson, {.end = 9s}, 0.52F, 0.8F);
  distant.height = 0.035F;
  DetectRequest request;

  request.picture = std::make_shared<Image>(
      run::Scene({.width = 960, .height = 540, .actors = {distant}}).Render(0));
  request.view = std::make_shared<vision::View>();
  LocalHub hub(analyser_, vision::Medium::kVideo, nullptr, costs_);
  Link& camera = hub.link();
  const auto found = [&](std::optional<Box> static_change) {
    ++request.id.sequence;
    request.static_change = static_change;
    camera.Send(request);
    hub.Poll();
    std::vector<vision::Finding> findings =
        std::get<DetectResponse>(camera.Receive().value()).findings;
    std::erase_if(findings, [](const vision::Finding& finding) {
      return finding.verdict != vision::Verdict::kFound;
    });
    return findings;
  };
  EXPECT_TRUE(found(std::nullopt).empty());
  EXPECT_TRUE(found(Box{0, 0, 0.05F, 0.08F}).empty());
  const std::vector<vision::Finding> close = found(Box{0.5F, 0.75F, 0.05F, 0.08F});
  ASSERT_EQ(close.size(), 1);
  EXPECT_NEAR(close[0].box.CentreX(), 0.52, 0.005);
  EXPECT_NEAR(close[0].box.Bottom(), 0.8, 0.01);
  EXPECT_EQ(costs_.crop_calls, 2);
}

TEST_F(HubLoop, LogsNothingForAFrameOnWhichTheTeacherFailed) {
  BrokenTeacher broken;
  Analyser analyser({broken, wanted_}, {});
  LocalHub hub(analyser, vision::Medium::kPictures, nullptr, costs_);
  Camera camera(0, {.medium = vision::Medium::kPictures}, hub.link());
  camera.ProcessPicture({.source = "1.jpg"}, FrameAt(0));
  EXPECT_THAT([&] { hub.Poll(); },
              testing::ThrowsMessage<std::runtime_error>(testing::StrEq("out of order")));
  EXPECT_TRUE(hub.TakeLog().empty());
}

}  // namespace
}  // namespace eyelid::pipeline
