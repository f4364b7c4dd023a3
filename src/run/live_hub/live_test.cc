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

const fs::path& Film() {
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

// The demo's teacher, but for the calls that `fails` picks.
class Unreliable : public vision::Teacher {
 public:
  [[nodiscard]] std::string name() const override { return "unreliable"; }
  [[nodiscard]] std::vector<vision::Label> labels() const override { return sound_->labels(); }
  std::vector<vision::Detection> Detect(const vision::TeacherInput& query) override {
    if (fails(query)) throw std::runtime_error("out of memory");
    return sound_->Detect(query);
  }

  std::function<bool(const vision::TeacherInput&)> fails =
      [](const vision::TeacherInput& /*query*/) { return true; };

 private:
  std::unique_ptr<vision::Teacher> sound_ = vision::MakeColourTeacher();
};

class Live : public testing::Test {
 protected:
  Live() {
    shared_.data_dir = data_.path();
    // Training is slow under a sanitizer, and the tests that need it ask for it.
    shared_.camera.gate = pipeline::GateMode::kMotion;
  }

  static std::vector<LiveEvent> Events(test::LiveSimulation& site) {
    site.on_step = nullptr;
    site.StartHub();
    site.Wait(30s);
    std::vector<LiveEvent> events = site.hub().Events({});
    std::erase_if(events, [](const LiveEvent& event) { return event.possible; });
    std::ranges::reverse(events);
    return events;
  }

  static void ExpectEveryVisitOnce(test::LiveSimulation& site) {
    const std::vector<LiveEvent> events = Events(site);
    ASSERT_EQ(events.size(), kVisits.size());
    for (size_t i = 0; i < events.size(); ++i) {
      const LiveEvent& event = events[i];
      EXPECT_NEAR(Seconds(event.span.start - test::LiveSimulation::kStart),
                  Seconds(kVisits.at(i).start), 2);
      EXPECT_NEAR(Seconds(event.span.end - test::LiveSimulation::kStart),
                  Seconds(kVisits.at(i).end), Seconds(kClipMargin));
      EXPECT_THAT(event.labels, testing::ElementsAre("person"));
      EXPECT_FALSE(event.open);
      EXPECT_TRUE(exists(site.hub().folder() / event.SnapshotPath()));
      EXPECT_TRUE(exists(site.hub().folder() / event.ClipPath()));
      EXPECT_LE(event.files.clip_start, event.span.start - kClipMargin + 1s);
    }
  }

  // Within the film.
  static Time BlindTime(test::LiveSimulation& site) {
    Time total{};
    for (const HubReport report = site.hub().Report(true);
         const TimeSpan& span : report.cameras.at(0).blind_periods) {
      total += std::max(
          Time{}, std::min(span.end, test::LiveSimulation::kStart + kLength - 1s) - span.start);
    }
    return total;
  }

  TempFolder data_;
  std::unique_ptr<vision::Teacher> teacher_ = vision::MakeColourTeacher();
  ScanOptions shared_;
  LiveOptions live_{.sources = {Film()}};
};

TEST_F(Live, ACameraLearnsAndKeepsItsGateWithoutTheHub) {
  shared_.camera.gate = pipeline::GateMode::kLearned;
  test::LiveSimulation site(*teacher_, shared_, live_);
  site.Play();
  ExpectEveryVisitOnce(site);
  EXPECT_EQ(BlindTime(site), Time{});

  site.StopHub();
  site.RestartCamera();
  site.Play();
  EXPECT_EQ(Events(site).size(), 2 * kVisits.size());
  EXPECT_NE(site.hub().Report(false).cameras.at(0).fail_open, pipeline::FailOpenReason::kUntrained);
}

TEST_F(Live, ASleepingCameraRejoinsItsFileForEachVisitAndIsNotCalledBlind) {
  live_.wake.triggers = {"pir"};
  live_.mqtt.url = "mqtt://unused";
  test::LiveSimulation site(*teacher_, shared_, live_);
  bool moving = false;
  site.on_step = [&](Time time) {
    const bool near = std::ranges::any_of(
        kVisits, [&](const TimeSpan& visit) { return visit.Overlaps({time, time + 4s}); });
    if (std::exchange(moving, near) != near)
      site.Publish({.topic = "pir", .payload = near ? "ON" : "OFF"});
  };
  site.Watch();
  const std::vector<LiveEvent> events = Events(site);
  ASSERT_EQ(events.size(), kVisits.size());
  for (size_t i = 0; i < events.size(); ++i) {
    EXPECT_NEAR(Seconds(events[i].span.start - test::LiveSimulation::kStart),
                Seconds(kVisits.at(i).start), 2);
    EXPECT_TRUE(exists(site.hub().folder() / events[i].ClipPath()));
  }
  EXPECT_EQ(BlindTime(site), Time{});
  const CameraReport camera = site.hub().Report(true).cameras.at(0);
  ASSERT_EQ(camera.sleep_periods.size(), kVisits.size());
  Time awake = kLength;
  for (const TimeSpan& nap : camera.sleep_periods)
    awake -= std::min(nap.end, test::LiveSimulation::kStart + kLength) - nap.start;
  EXPECT_LT(awake, kLength - 10s);
  EXPECT_NEAR(static_cast<double>(camera.stats.counts().analysed), 5 * Seconds(awake), 8);
}

TEST_F(Live, VisitsWhileTheHubIsAwayOutlastARestartOfTheCamera) {
  test::LiveSimulation site(*teacher_, shared_, live_);
  site.on_step = [&](Time time) {
    if (time > 5s) site.StopHub();
  };
  site.Play();
  site.RestartCamera();
  ExpectEveryVisitOnce(site);
}

TEST_F(Live, NoEventIsLostOrDoubledWhateverMessagesAreLostAndWheneverTheHubStops) {
  for (const uint32_t seed : {1, 2, 3}) {
    SCOPED_TRACE(seed);
    shared_.data_dir = data_ / std::to_string(seed);
    test::LiveSimulation site(*teacher_, shared_, live_);
    std::mt19937 random(seed);
    site.on_step = [&](Time /*time*/) {
      if (random() % 8 == 0) site.LoseMessage(random() % 2 == 0);
      if (random() % 60 == 0) site.StopHub();
      if (random() % 20 == 0) site.StartHub();
    };
    site.Play();
    site.StopHub();
    ExpectEveryVisitOnce(site);
  }
}

TEST_F(Live, TimeWhoseFramesOverflowedTheSpoolIsBlind) {
  shared_.camera.gate = pipeline::GateMode::kOff;
  live_.sensor.spool_mb = 1;
  test::LiveSimulation site(*teacher_, shared_, live_);
  site.on_step = [&](Time time) {
    if (time > 5s) site.StopHub();
  };
  site.Play();
  EXPECT_LT(Events(site).size(), kVisits.size());
  EXPECT_GT(site.hub().Report(false).cameras.at(0).stats.counts().dropped, 0);
  const TimeSpan blind = site.hub().Report(true).cameras.at(0).blind_periods.at(0);
  EXPECT_LT(blind.start - test::LiveSimulation::kStart, kVisits[0].start);
  EXPECT_GT(blind.end - test::LiveSimulation::kStart, kVisits[0].end);
}

TEST_F(Live, ATeacherThatFailsMakesTimeBlindAndNotEmpty) {
  Unreliable failing;
  test::LiveSimulation site(failing, shared_, live_);
  site.Play();
  EXPECT_THAT(Events(site), testing::IsEmpty());
  EXPECT_GT(BlindTime(site), kLength - 2s);
  EXPECT_THAT(site.hub().Report(false).problems,
              testing::Contains(testing::HasSubstr("out of memory")));
}

TEST_F(Live, VisitsWhileTheTeacherIsDownBecomeEventsWithClipsAfterwards) {
  for (const Time outage : {Time(40s), Time(1200s)}) {
    SCOPED_TRACE(Seconds(outage));
    shared_.data_dir = data_ / std::to_string(outage.count());
    Unreliable teacher;
    test::LiveSimulation site(teacher, shared_, live_);
    teacher.fails = [&](const vision::TeacherInput& /*query*/) {
      const Time time = site.Now() - test::LiveSimulation::kStart;
      return time > 5s && time < 5s + outage;
    };
    site.Play();
    site.Wait(outage - 40s);
    ExpectEveryVisitOnce(site);
    EXPECT_EQ(BlindTime(site), Time{});
    EXPECT_THAT(site.hub().Report(false).problems, testing::IsEmpty());
  }
}

TEST_F(Live, AnOutageThatOverflowsTheSpoolLosesOnlyItsOldestFrames) {
  shared_.camera.gate = pipeline::GateMode::kOff;
  live_.sensor.spool_mb = 1;
  Unreliable teacher;
  test::LiveSimulation site(teacher, shared_, live_);
  teacher.fails = [&](const vision::TeacherInput& /*query*/) {
    return site.Now() < test::LiveSimulation::kStart + 57s;
  };
  site.Play();
  const std::vector<LiveEvent> events = Events(site);
  ASSERT_THAT(events, testing::Not(testing::IsEmpty()));
  EXPECT_GT(events.back().span.end - test::LiveSimulation::kStart, kVisits[2].start);
  const CameraReport camera = site.hub().Report(false).cameras.at(0);
  EXPECT_GT(camera.stats.counts().dropped, 0);
  EXPECT_EQ(camera.waiting, 0);
}

TEST_F(Live, AFrameOnWhichTheTeacherAlwaysFailsCostsOnlyItself) {
  // Some servers crash on such a frame, and take a while to come back.
  for (const Time restart : {Time(0s), Time(3s)}) {
    SCOPED_TRACE(Seconds(restart));
    shared_.data_dir = data_ / std::to_string(restart.count());
    Unreliable teacher;
    test::LiveSimulation site(teacher, shared_, live_);
    std::optional<Time> bad_frame;
    Time back_at{};
    teacher.fails = [&](const vision::TeacherInput& query) {
      if (site.Now() < back_at) return true;
      if (!bad_frame && query.time > test::LiveSimulation::kStart + kVisits[0].start)
        bad_frame = query.time;
      if (query.time == bad_frame) back_at = site.Now() + restart;
      return query.time == bad_frame;
    };
    site.Play();
    ExpectEveryVisitOnce(site);
    EXPECT_GT(BlindTime(site), Time{});
    EXPECT_LT(BlindTime(site), 3s);
  }
}

TEST_F(Live, ATeacherThatFailsEverySecondCallLosesNoFrame) {
  Unreliable teacher;
  teacher.fails = [calls = 0](const vision::TeacherInput& /*query*/) mutable {
    return ++calls % 2 == 0;
  };
  test::LiveSimulation site(teacher, shared_, live_);
  site.Play();
  ExpectEveryVisitOnce(site);
  EXPECT_EQ(site.hub().Report(false).cameras.at(0).stats.counts().dropped, 0);
}

TEST_F(Live, AHubThatIsBehindSaysSoAndCountsNoWaitingFrameAsSaved) {
  Unreliable teacher;
  test::LiveSimulation site(teacher, shared_, live_);
  site.Play();
  const CameraReport behind = site.hub().Report(false).cameras.at(0);
  EXPECT_TRUE(behind.behind);
  ASSERT_GT(behind.waiting, kMaxInFlight);
  EXPECT_DOUBLE_EQ(behind.stats.CallsSaved().value(),
                   1 - static_cast<double>(behind.waiting) /
                           static_cast<double>(behind.stats.counts().analysed));
  teacher.fails = [](const vision::TeacherInput& /*query*/) { return false; };
  site.Wait(5s);
  EXPECT_FALSE(site.hub().Report(false).cameras.at(0).behind);
}

TEST(CameraStats, OnlyWhatWasNeverMeantForTheTeacherIsSaved) {
  CameraStats census;
  census.OnStatus(
      {.counts = {.analysed = 100, .dropped = 10, .stream_bytes = 10'000, .sent_bytes = 700}},
      false);
  for (int frame = 0; frame < 7; ++frame) census.OnReceived(100);
  census.OnAnswered({});
  census.OnDropped();
  census.SetWaiting(5, 20);
  EXPECT_DOUBLE_EQ(census.CallsSaved().value(), 0.63);
  EXPECT_DOUBLE_EQ(census.BytesSaved().value(), 0.63);
}

TEST_F(Live, AVisitThatEndsDuringABreakIsClosedAtOnce) {
  live_.sources = {data_ / "yard.mp4"};
  Scene({.length = 13s, .actors = {Crossing(vision::Kind::kPerson, {8s, 16s}, 0.8F)}})
      .WriteVideo(live_.sources[0]);
  test::LiveSimulation site(*teacher_, shared_, live_);
  site.Play();
  site.RestartCamera();
  site.Play();
  EXPECT_THAT(Events(site), testing::SizeIs(2));
}

TEST_F(Live, SomeoneWhoStandsThroughARestartIsAnnouncedOnce) {
  live_.sources = {data_ / "yard.mp4"};
  Actor visitor = Standing(vision::Kind::kPerson, {8s, 20s}, 0.5F, 0.8F);
  visitor.path.insert(visitor.path.begin(), {.time = 4s, .x = -0.1F, .y = 0.8F});
  Scene({.length = 15s, .actors = {visitor}}).WriteVideo(live_.sources[0]);
  test::LiveSimulation site(*teacher_, shared_, live_);
  site.Play();
  site.StopHub();
  site.RestartCamera();
  site.StartHub();
  Scene({.length = 15s, .actors = {Standing(vision::Kind::kPerson, {0s, 20s}, 0.5F, 0.8F)}})
      .WriteVideo(live_.sources[0]);
  site.Play();
  EXPECT_THAT(Events(site), testing::SizeIs(1));
}

TEST_F(Live, OccupancyIsNotKnownFromFramesThatWereSpooledLongAgo) {
  test::LiveSimulation site(*teacher_, shared_, live_);
  std::optional<CameraReport> draining;
  site.on_step = [&](Time time) {
    if (time > 5s && time < 60s) site.StopHub();
    if (time < 60s || draining) return;
    site.StartHub();
    const CameraReport camera = site.hub().Report(false).cameras.at(0);
    if (camera.stats.taught() > 0) draining = camera;
  };
  site.Play();
  const CameraReport camera = draining.value_or(CameraReport());
  EXPECT_GT(camera.waiting, 0);
  EXPECT_GT(camera.lag, 30s);
  EXPECT_FALSE(camera.readings_known);
}

TEST_F(Live, OnlyOurOwnOldFilesAreDeleted) {
  live_.keep_days = 0.002;
  test::LiveSimulation site(*teacher_, shared_, live_);
  const fs::path foreign = site.hub().folder() / "clips" / "1.mp4";
  WriteFile(foreign, "the user's");
  site.Play();
  const std::vector<LiveEvent> events = Events(site);
  ASSERT_THAT(events, testing::SizeIs(kVisits.size()));
  site.Wait(300s);
  EXPECT_THAT(Events(site), testing::IsEmpty());
  EXPECT_FALSE(exists(site.hub().folder() / events[0].ClipPath()));
  EXPECT_TRUE(exists(foreign));
}

// On its real threads, for ThreadSanitizer.
TEST_F(Live, AServiceAnswersTheDashboardWhileItWorks) {
  static constexpr int kPace = 10;
  class Hurried : public Clock {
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
  live_.sources = {Film(), Film()};
  LiveService service(*teacher_, shared_, live_, ConfigureCameras(shared_, live_), clock, log);
  service.Start();
  const auto clips = [&] {
    service.hub().LatestPreview("yard");
    service.hub().Report(true);
    return std::ranges::count_if(service.hub().Events({}),
                                 [](const LiveEvent& event) { return event.files.clip_bytes > 0; });
  };
  for (int tries = 0; clips() < 4 && tries < 2400; ++tries) std::this_thread::sleep_for(50ms);
  EXPECT_GE(clips(), 4);
}

PackedRequest Asked(int64_t sequence, pipeline::SendReason reason, int64_t after = -1) {
  return {.boot = 1, .sequence = sequence, .after = after, .grounds = {.reason = reason}};
}

TEST(RequestQueue, TakesEachQuestionOnceAndInOrder) {
  RequestQueue backlog({.boot = 1, .next = 5});
  EXPECT_EQ(backlog.Add(Asked(4, pipeline::SendReason::kFired), 0s),
            RequestQueue::AddResult::kAnsweredBefore);
  EXPECT_EQ(backlog.Add(Asked(6, pipeline::SendReason::kFired, 5), 0s),
            RequestQueue::AddResult::kIgnored);
  EXPECT_EQ(backlog.Add(Asked(5, pipeline::SendReason::kFired), 0s),
            RequestQueue::AddResult::kQueued);
  EXPECT_EQ(backlog.Add(Asked(5, pipeline::SendReason::kFired), 0s),
            RequestQueue::AddResult::kIgnored);
  for (int64_t sequence = 6; sequence < 1000; ++sequence)
    backlog.Add(Asked(sequence, pipeline::SendReason::kFired), 0s);
  EXPECT_EQ(backlog.size(), 2 * kMaxInFlight);
}

TEST(RequestQueue, AnArrivalGoesBeforeARecheckWhichStillGetsItsTurn) {
  RequestQueue rechecking({});
  RequestQueue arriving({});
  rechecking.Add(Asked(0, pipeline::SendReason::kRecheck), 100s);
  arriving.Add(Asked(0, pipeline::SendReason::kAudit), 101s);
  EXPECT_LT(rechecking.DueAt(102s), arriving.DueAt(102s));
  arriving.Add(Asked(1, pipeline::SendReason::kFired), 101s);
  EXPECT_LT(arriving.DueAt(102s), rechecking.DueAt(102s));
  arriving.Pop(111s);
  EXPECT_LT(rechecking.DueAt(111s), arriving.DueAt(111s));
}

TEST(LiveOptions, CamerasOfOneHostGetNamesOfTheirOwnAndShowNoPassword) {
  const std::vector<LiveCameraConfig> plans =
      ConfigureCameras({}, {.sources = {"rtsp://a:secret@nvr/1", "rtsp://nvr/2?password=secret"}});
  EXPECT_EQ(plans.at(0).name, "nvr");
  EXPECT_EQ(plans.at(1).name, "nvr-2");
  for (const LiveCameraConfig& plan : plans) EXPECT_EQ(plan.source.Redacted(), "rtsp://nvr");
}

}  // namespace
}  // namespace eyelid::run
