#include "pipeline/hub/hub.h"

#include <gtest/gtest.h>

#include <deque>
#include <thread>

#include "pipeline/camera/camera.h"
#include "pipeline/events/video_events.h"
#include "pipeline/messages/local_link.h"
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

// Delays what the hub sends by some frames, and delivers everything twice, as a poor network might.
class PoorLink : public CameraEnd {
 public:
  PoorLink(CameraEnd& link, int delay_frames) : link_(link), in_flight_(delay_frames) {}
  void Send(ToHub message) override {
    link_.Send(message);
    link_.Send(std::move(message));
  }
  std::optional<ToCamera> Receive() override { return arrived_.TryPop(); }
  void Tick() {
    in_flight_.emplace_back();
    while (const auto message = link_.Receive())
      in_flight_.back().insert(in_flight_.back().end(), 2, *message);
    for (const ToCamera& message : in_flight_.front()) arrived_.Push(message);
    in_flight_.pop_front();
  }

 private:
  CameraEnd& link_;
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
  LocalLink link_;
};

TEST_F(HubLoop, FindsTheVisitsWhenMessagesComeLateAndTwice) {
  PoorLink poor(link_.Connect("yard"), 4);
  Camera camera("yard", 0, {}, poor);
  Hub hub(*teacher_, wanted_, link_);
  hub.AddCamera("yard", MakeLearner({}));
  camera.BeginClip("yard.mp4");
  for (int64_t frame = 0; frame < scene_.frame_count(); ++frame) {
    camera.ProcessFrame(FrameAt(frame));
    hub.Poll();
    poor.Tick();
    camera.Poll();
  }
  const std::vector<Observation> log = hub.TakeLog("yard");
  const std::vector<Event> events = FindVideoEvents(log).events;
  ASSERT_EQ(events.size(), 2);
  EXPECT_NEAR(Seconds(events[0].span.start), 15.5, 1);
  EXPECT_NEAR(Seconds(events[1].span.start), 32.5, 1);
  EXPECT_EQ(hub.costs().frames_taught, log.size());
  EXPECT_LT(log.size(), 50);
}

TEST_F(HubLoop, ServesCamerasOnOtherThreads) {
  constexpr int kFrames = 10;
  Hub hub(*teacher_, wanted_, link_);
  const auto run_camera = [&](const std::stop_token& stop, const std::string& name) {
    Camera camera(name, 0, {.gate = GateMode::kOff}, link_.Connect(name));
    camera.BeginClip(name);
    for (int frame = 0; frame < kFrames; ++frame) camera.ProcessFrame(FrameAt(frame));
    while (!stop.stop_requested()) {
      if (!camera.Poll()) std::this_thread::yield();
    }
  };
  const std::jthread front(run_camera, "front");
  const std::jthread back(run_camera, "back");
  std::map<std::string, size_t> logged;
  while (logged["front"] < kFrames || logged["back"] < kFrames) {
    if (!hub.Poll()) std::this_thread::yield();
    for (auto& [name, count] : logged) count += hub.TakeLog(name).size();
  }
  EXPECT_EQ(hub.costs().frames_taught, 2 * kFrames);
}

TEST_F(HubLoop, DetectsInACropOfAStaticChangeThatNoFindingExplains) {
  run::Actor distant = run::Standing(vision::Kind::kPerson, {.end = 9s}, 0.52F, 0.8F);
  distant.height = 0.035F;
  DetectRequest request;
  request.id.camera = "yard";
  request.picture = std::make_shared<Image>(
      run::Scene({.width = 960, .height = 540, .actors = {distant}}).Render(0));
  request.view = std::make_shared<vision::View>();
  Hub hub(*teacher_, wanted_, link_);
  CameraEnd& camera = link_.Connect("yard");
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
  EXPECT_EQ(hub.costs().crop_calls, 2);
}

TEST_F(HubLoop, LogsNothingForAFrameOnWhichTheTeacherFailed) {
  BrokenTeacher broken;
  Hub hub(broken, wanted_, link_);
  Camera camera("yard", 0, {.medium = vision::Medium::kPictures}, link_.Connect("yard"));
  camera.ProcessPicture({.source = "1.jpg"}, FrameAt(0));
  while (hub.Poll() || camera.Poll()) {
  }
  EXPECT_EQ(hub.TakeFailure("yard"), "out of order");
  EXPECT_TRUE(hub.TakeLog("yard").empty());
}

}  // namespace
}  // namespace eyelid::pipeline
