#include <gmock/gmock.h>

#include <random>

#include "base/temp_folder.h"
#include "run/demo/scene.h"
#include "run/live_hub/live_service.h"
#include "testing/live_simulation.h"
#include "vision/detect/colour_teacher.h"

namespace eyelid::run {
namespace {

namespace fs = std::filesystem;

constexpr std::array<TimeSpan, 3> kVisits = {{{10s, 16s}, {30s, 36s}, {50s, 56s}}};
constexpr Time kLength = 66s;

const fs::path& YardVideo() {
  static const TempFolder kFolder;
  static const fs::path kPath = [] {
    SceneOptions options{.length = kLength};
    for (const TimeSpan& visit : kVisits)
      options.actors.push_back(Crossing(vision::Kind::kPerson, visit, 0.8F));
    Scene(options).WriteVideo(kFolder / "yard.mp4");
    return kFolder / "yard.mp4";
  }();
  return kPath;
}

// Behaves as the demo's teacher, except that it throws on the calls that `fails` picks.
class UnreliableTeacher : public vision::Teacher {
 public:
  [[nodiscard]] std::string name() const override { return "unreliable"; }
  [[nodiscard]] std::vector<vision::Label> labels() const override { return inner_->labels(); }
  std::vector<vision::Detection> Detect(const vision::TeacherInput& input) override {
    if (fails(input)) throw std::runtime_error("out of memory");
    return inner_->Detect(input);
  }

  std::function<bool(const vision::TeacherInput&)> fails =
      [](const vision::TeacherInput& /*input*/) { return true; };

 private:
  std::unique_ptr<vision::Teacher> inner_ = vision::MakeColourTeacher();
};

class Live : public testing::Test {
 protected:
  Live() {
    shared_.data_dir = data_.path();
    // Training is slow under a sanitizer, and the tests that need it ask for it.
    shared_.camera.gate = pipeline::GateMode::kMotion;
  }

  static std::vector<pipeline::Event> Events(test::LiveSimulation& simulation) {
    simulation.on_step = nullptr;
    simulation.StartHub();
    simulation.Wait(30s);
    std::vector<pipeline::Event> events = simulation.hub().Events({});
    std::erase_if(events, [](const pipeline::Event& event) { return event.possible; });
    std::ranges::reverse(events);
    return events;
  }

  static void ExpectEveryVisitOnce(test::LiveSimulation& simulation) {
    const std::vector<pipeline::Event> events = Events(simulation);
    ASSERT_EQ(events.size(), kVisits.size());
    for (size_t i = 0; i < events.size(); ++i) {
      const pipeline::Event& event = events[i];
      EXPECT_NEAR(Seconds(event.span.start - test::LiveSimulation::kStart),
                  Seconds(kVisits.at(i).start), 2);
      EXPECT_NEAR(Seconds(event.span.end - test::LiveSimulation::kStart),
                  Seconds(kVisits.at(i).end), Seconds(pipeline::kLiveClipMargin));
      EXPECT_THAT(event.labels, testing::ElementsAre("person"));
      EXPECT_FALSE(event.open);
      EXPECT_TRUE(exists(simulation.hub().folder() / storage::SnapshotPath(event.id)));
      EXPECT_TRUE(exists(simulation.hub().folder() / storage::ClipPath(event.id)));
      EXPECT_LE(event.files.clip_start, event.span.start - pipeline::kLiveClipMargin + 1s);
    }
  }

  // Returns the total blind time within the length of the video.
  static Time BlindTime(test::LiveSimulation& simulation) {
    Time total{};
    for (const HubReport report = simulation.hub().Report(true);
         const TimeSpan& span : report.cameras.at(0).blind_periods) {
      total += std::max(
          Time{}, std::min(span.end, test::LiveSimulation::kStart + kLength - 1s) - span.start);
    }
    return total;
  }

  TempFolder data_;
  std::unique_ptr<vision::Teacher> teacher_ = vision::MakeColourTeacher();
  ScanOptions shared_;
  LiveOptions live_{.sources = {YardVideo()}};
};

TEST_F(Live, ACameraLearnsAndKeepsItsGateWithoutTheHub) {
  shared_.camera.gate = pipeline::GateMode::kLearned;
  test::LiveSimulation simulation(*teacher_, shared_, live_);
  simulation.Play();
  ExpectEveryVisitOnce(simulation);
  EXPECT_EQ(BlindTime(simulation), Time{});

  simulation.StopHub();
  simulation.RestartCamera();
  simulation.Play();
  EXPECT_EQ(Events(simulation).size(), 2 * kVisits.size());
  EXPECT_NE(simulation.hub().Report(false).cameras.at(0).fail_open,
            pipeline::FailOpenReason::kUntrained);
}

TEST_F(Live, ASleepingCameraRejoinsItsFileForEachVisitAndIsNotCalledBlind) {
  live_.wake.triggers = {"pir"};
  live_.mqtt.url = "mqtt://unused";
  test::LiveSimulation simulation(*teacher_, shared_, live_);
  bool moving = false;
  simulation.on_step = [&](Time time) {
    const bool near = std::ranges::any_of(
        kVisits, [&](const TimeSpan& visit) { return visit.Overlaps({time, time + 4s}); });
    if (std::exchange(moving, near) != near)
      simulation.Publish({.topic = "pir", .payload = near ? "ON" : "OFF"});
  };
  simulation.Watch();
  const std::vector<pipeline::Event> events = Events(simulation);
  ASSERT_EQ(events.size(), kVisits.size());
  for (size_t i = 0; i < events.size(); ++i) {
    EXPECT_NEAR(Seconds(events[i].span.start - test::LiveSimulation::kStart),
                Seconds(kVisits.at(i).start), 2);
    EXPECT_TRUE(exists(simulation.hub().folder() / storage::ClipPath(events[i].id)));
  }
  EXPECT_EQ(BlindTime(simulation), Time{});
  const CameraReport camera = simulation.hub().Report(true).cameras.at(0);
  ASSERT_EQ(camera.sleep_periods.size(), kVisits.size());
  Time awake = kLength;
  for (const TimeSpan& period : camera.sleep_periods)
    awake -= std::min(period.end, test::LiveSimulation::kStart + kLength) - period.start;
  EXPECT_LT(awake, kLength - 10s);
  EXPECT_NEAR(static_cast<double>(camera.stats.counts().analysed), 5 * Seconds(awake), 8);
}

TEST_F(Live, VisitsWhileTheHubIsAwayOutlastARestartOfTheCamera) {
  test::LiveSimulation simulation(*teacher_, shared_, live_);
  simulation.on_step = [&](Time time) {
    if (time > 5s) simulation.StopHub();
  };
  simulation.Play();
  simulation.RestartCamera();
  ExpectEveryVisitOnce(simulation);
}

TEST_F(Live, NoEventIsLostOrDoubledWhateverMessagesAreLostAndWheneverTheHubStops) {
  for (const uint32_t seed : {1, 2, 3}) {
    SCOPED_TRACE(seed);
    shared_.data_dir = data_ / std::to_string(seed);
    test::LiveSimulation simulation(*teacher_, shared_, live_);
    std::mt19937 random(seed);
    simulation.on_step = [&](Time /*time*/) {
      if (random() % 8 == 0) simulation.LoseMessage(random() % 2 == 0);
      if (random() % 60 == 0) simulation.StopHub();
      if (random() % 20 == 0) simulation.StartHub();
    };
    simulation.Play();
    simulation.StopHub();
    ExpectEveryVisitOnce(simulation);
  }
}

TEST_F(Live, TimeWhoseFramesOverflowedTheSpoolIsBlind) {
  shared_.camera.gate = pipeline::GateMode::kOff;
  live_.camera_options.spool_mb = 1;
  test::LiveSimulation simulation(*teacher_, shared_, live_);
  simulation.on_step = [&](Time time) {
    if (time > 5s) simulation.StopHub();
  };
  simulation.Play();
  EXPECT_LT(Events(simulation).size(), kVisits.size());
  EXPECT_GT(simulation.hub().Report(false).cameras.at(0).stats.counts().dropped, 0);
  const TimeSpan blind = simulation.hub().Report(true).cameras.at(0).blind_periods.at(0);
  EXPECT_LT(blind.start - test::LiveSimulation::kStart, kVisits[0].start);
  EXPECT_GT(blind.end - test::LiveSimulation::kStart, kVisits[0].end);
}

TEST_F(Live, ATeacherThatFailsMakesTimeBlindAndNotEmpty) {
  UnreliableTeacher failing;
  test::LiveSimulation simulation(failing, shared_, live_);
  simulation.Play();
  EXPECT_THAT(Events(simulation), testing::IsEmpty());
  EXPECT_GT(BlindTime(simulation), kLength - 2s);
  EXPECT_THAT(simulation.hub().Report(false).problems,
              testing::Contains(testing::HasSubstr("out of memory")));
}

TEST_F(Live, VisitsWhileTheTeacherIsDownBecomeEventsWithClipsAfterwards) {
  for (const Time outage : {Time(40s), Time(1200s)}) {
    SCOPED_TRACE(Seconds(outage));
    shared_.data_dir = data_ / std::to_string(outage.count());
    UnreliableTeacher teacher;
    test::LiveSimulation simulation(teacher, shared_, live_);
    teacher.fails = [&](const vision::TeacherInput& /*input*/) {
      const Time time = simulation.Now() - test::LiveSimulation::kStart;
      return time > 5s && time < 5s + outage;
    };
    simulation.Play();
    simulation.Wait(outage - 40s);
    ExpectEveryVisitOnce(simulation);
    EXPECT_EQ(BlindTime(simulation), Time{});
    EXPECT_THAT(simulation.hub().Report(false).problems, testing::IsEmpty());
  }
}

TEST_F(Live, AnOutageThatOverflowsTheSpoolLosesOnlyItsOldestFrames) {
  shared_.camera.gate = pipeline::GateMode::kOff;
  live_.camera_options.spool_mb = 1;
  UnreliableTeacher teacher;
  test::LiveSimulation simulation(teacher, shared_, live_);
  teacher.fails = [&](const vision::TeacherInput& /*input*/) {
    return simulation.Now() < test::LiveSimulation::kStart + 57s;
  };
  simulation.Play();
  const std::vector<pipeline::Event> events = Events(simulation);
  ASSERT_THAT(events, testing::Not(testing::IsEmpty()));
  EXPECT_GT(events.back().span.end - test::LiveSimulation::kStart, kVisits[2].start);
  const CameraReport camera = simulation.hub().Report(false).cameras.at(0);
  EXPECT_GT(camera.stats.counts().dropped, 0);
  EXPECT_EQ(camera.waiting, 0);
}

TEST_F(Live, AFrameOnWhichTheTeacherAlwaysFailsCostsOnlyItself) {
  // Some servers crash on such a frame, and take a while to come back.
  for (const Time restart : {Time(0s), Time(3s)}) {
    SCOPED_TRACE(Seconds(restart));
    shared_.data_dir = data_ / std::to_string(restart.count());
    UnreliableTeacher teacher;
    test::LiveSimulation simulation(teacher, shared_, live_);
    std::optional<Time> bad_frame;
    Time back_at{};
    teacher.fails = [&](const vision::TeacherInput& input) {
      if (simulation.Now() < back_at) return true;
      if (!bad_frame && input.time > test::LiveSimulation::kStart + kVisits[0].start)
        bad_frame = input.time;
      if (input.time == bad_frame) back_at = simulation.Now() + restart;
      return input.time == bad_frame;
    };
    simulation.Play();
    ExpectEveryVisitOnce(simulation);
    EXPECT_GT(BlindTime(simulation), Time{});
    EXPECT_LT(BlindTime(simulation), 3s);
  }
}

TEST_F(Live, ATeacherThatFailsEverySecondCallLosesNoFrame) {
  UnreliableTeacher teacher;
  teacher.fails = [calls = 0](const vision::TeacherInput& /*input*/) mutable {
    return ++calls % 2 == 0;
  };
  test::LiveSimulation simulation(teacher, shared_, live_);
  simulation.Play();
  ExpectEveryVisitOnce(simulation);
  EXPECT_EQ(simulation.hub().Report(false).cameras.at(0).stats.counts().dropped, 0);
}

TEST_F(Live, AHubThatIsBehindSaysSoAndCountsNoWaitingFrameAsSaved) {
  UnreliableTeacher teacher;
  test::LiveSimulation simulation(teacher, shared_, live_);
  simulation.Play();
  const CameraReport behind = simulation.hub().Report(false).cameras.at(0);
  EXPECT_TRUE(behind.behind);
  ASSERT_GT(behind.waiting, kMaxInFlight);
  EXPECT_DOUBLE_EQ(behind.stats.CallsSaved().value(),
                   1 - static_cast<double>(behind.waiting) /
                           static_cast<double>(behind.stats.counts().analysed));
  teacher.fails = [](const vision::TeacherInput& /*input*/) { return false; };
  simulation.Wait(5s);
  EXPECT_FALSE(simulation.hub().Report(false).cameras.at(0).behind);
}

TEST(CameraStats, OnlyWhatWasNeverMeantForTheTeacherIsSaved) {
  CameraStats stats;
  stats.OnStatus(
      {.counts = {.analysed = 100, .dropped = 10, .stream_bytes = 10'000, .sent_bytes = 700}},
      false);
  for (int frame = 0; frame < 7; ++frame) stats.OnReceived(100);
  stats.OnAnswered({});
  stats.OnDropped();
  stats.SetWaiting(5, 20);
  EXPECT_DOUBLE_EQ(stats.CallsSaved().value(), 0.63);
  EXPECT_DOUBLE_EQ(stats.BytesSaved().value(), 0.63);
}

TEST_F(Live, AVisitThatEndsDuringABreakIsClosedAtOnce) {
  live_.sources = {data_ / "yard.mp4"};
  Scene({.length = 13s, .actors = {Crossing(vision::Kind::kPerson, {8s, 16s}, 0.8F)}})
      .WriteVideo(live_.sources[0]);
  test::LiveSimulation simulation(*teacher_, shared_, live_);
  simulation.Play();
  simulation.RestartCamera();
  simulation.Play();
  EXPECT_THAT(Events(simulation), testing::SizeIs(2));
}

TEST_F(Live, SomeoneWhoStandsThroughARestartIsAnnouncedOnce) {
  live_.sources = {data_ / "yard.mp4"};
  Actor visitor = Standing(vision::Kind::kPerson, {8s, 20s}, 0.5F, 0.8F);
  visitor.path.insert(visitor.path.begin(), {.time = 4s, .x = -0.1F, .y = 0.8F});
  Scene({.length = 15s, .actors = {visitor}}).WriteVideo(live_.sources[0]);
  test::LiveSimulation simulation(*teacher_, shared_, live_);
  simulation.Play();
  simulation.StopHub();
  simulation.RestartCamera();
  simulation.StartHub();
  Scene({.length = 15s, .actors = {Standing(vision::Kind::kPerson, {0s, 20s}, 0.5F, 0.8F)}})
      .WriteVideo(live_.sources[0]);
  simulation.Play();
  EXPECT_THAT(Events(simulation), testing::SizeIs(1));
}

TEST_F(Live, OccupancyIsNotKnownFromFramesThatWereSpooledLongAgo) {
  test::LiveSimulation simulation(*teacher_, shared_, live_);
  std::optional<CameraReport> draining;
  simulation.on_step = [&](Time time) {
    if (time > 5s && time < 60s) simulation.StopHub();
    if (time < 60s || draining) return;
    simulation.StartHub();
    const CameraReport camera = simulation.hub().Report(false).cameras.at(0);
    if (camera.stats.taught() > 0) draining = camera;
  };
  simulation.Play();
  const CameraReport camera = draining.value_or(CameraReport());
  EXPECT_GT(camera.waiting, 0);
  EXPECT_GT(camera.lag, 30s);
  EXPECT_FALSE(camera.readings_known);
}

TEST_F(Live, OnlyOurOwnOldFilesAreDeleted) {
  live_.keep_days = 0.002;
  test::LiveSimulation simulation(*teacher_, shared_, live_);
  const fs::path foreign = simulation.hub().folder() / "clips" / "1.mp4";
  WriteFile(foreign, "the user's");
  simulation.Play();
  const std::vector<pipeline::Event> events = Events(simulation);
  ASSERT_THAT(events, testing::SizeIs(kVisits.size()));
  simulation.Wait(300s);
  EXPECT_THAT(Events(simulation), testing::IsEmpty());
  EXPECT_FALSE(exists(simulation.hub().folder() / storage::ClipPath(events[0].id)));
  EXPECT_TRUE(exists(foreign));
}

// This test uses the service's real threads, so that ThreadSanitizer can check them.
TEST_F(Live, AServiceAnswersTheDashboardWhileItWorks) {
  static constexpr int kPace = 10;
  class FastClock : public Clock {
   public:
    [[nodiscard]] Time Now() const override { return start_ + (Clock::Now() - start_) * kPace; }
    bool Sleep(Time length, const std::stop_token& stop) override {
      return Clock::Sleep(length / kPace, stop);
    }

   private:
    Time start_ = Clock::Now();
  } clock;
  const Log log = [](const std::string&) {};
  shared_.camera.gate = pipeline::GateMode::kLearned;
  shared_.jobs = 2;
  live_.sources = {YardVideo(), YardVideo()};
  LiveService service(*teacher_, shared_, live_, ConfigureCameras(shared_, live_), clock, log);
  service.Start();
  const auto clips = [&] {
    service.hub().LatestPreview("yard");
    service.hub().Report(true);
    return std::ranges::count_if(service.hub().Events({}), [](const pipeline::Event& event) {
      return event.files.clip_bytes > 0;
    });
  };
  for (int tries = 0; clips() < 4 && tries < 2400; ++tries) std::this_thread::sleep_for(50ms);
  EXPECT_GE(clips(), 4);
}

PackedRequest MakeRequest(int64_t sequence, pipeline::SendReason reason, int64_t after = -1) {
  return {.boot = 1, .sequence = sequence, .after = after, .send_decision = {.reason = reason}};
}

TEST(RequestQueue, TakesEachRequestOnceAndInOrder) {
  RequestQueue queue({.boot = 1, .next = 5});
  EXPECT_EQ(queue.Add(MakeRequest(4, pipeline::SendReason::kFired), 0s),
            RequestQueue::AddResult::kAnsweredBefore);
  EXPECT_EQ(queue.Add(MakeRequest(6, pipeline::SendReason::kFired, 5), 0s),
            RequestQueue::AddResult::kIgnored);
  EXPECT_EQ(queue.Add(MakeRequest(5, pipeline::SendReason::kFired), 0s),
            RequestQueue::AddResult::kQueued);
  EXPECT_EQ(queue.Add(MakeRequest(5, pipeline::SendReason::kFired), 0s),
            RequestQueue::AddResult::kIgnored);
  for (int64_t sequence = 6; sequence < 1000; ++sequence)
    queue.Add(MakeRequest(sequence, pipeline::SendReason::kFired), 0s);
  EXPECT_EQ(queue.size(), 2 * kMaxInFlight);
}

TEST(RequestQueue, AnArrivalGoesBeforeARecheckWhichStillGetsItsTurn) {
  RequestQueue rechecking({});
  RequestQueue arriving({});
  rechecking.Add(MakeRequest(0, pipeline::SendReason::kRecheck), 100s);
  arriving.Add(MakeRequest(0, pipeline::SendReason::kAudit), 101s);
  EXPECT_LT(rechecking.DueAt(102s), arriving.DueAt(102s));
  arriving.Add(MakeRequest(1, pipeline::SendReason::kFired), 101s);
  EXPECT_LT(arriving.DueAt(102s), rechecking.DueAt(102s));
  arriving.Pop(111s);
  EXPECT_LT(rechecking.DueAt(111s), arriving.DueAt(111s));
}

TEST(LiveOptions, CamerasOfOneHostGetNamesOfTheirOwnAndShowNoPassword) {
  const std::vector<LiveCameraConfig> configs =
      ConfigureCameras({}, {.sources = {"rtsp://a:secret@nvr/1", "rtsp://nvr/2?password=secret"}});
  EXPECT_EQ(configs.at(0).name, "nvr");
  EXPECT_EQ(configs.at(1).name, "nvr-2");
  for (const LiveCameraConfig& config : configs) EXPECT_EQ(config.source.Redacted(), "rtsp://nvr");
}

}  // namespace
}  // namespace eyelid::run
