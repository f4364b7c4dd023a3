#include "run/scan/scan.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>

#include "base/temp_folder.h"
#include "output/report/formats.h"
#include "output/results/publish.h"
#include "pipeline/camera/auditor.h"
#include "run/demo/scene.h"
#include "vision/detect/colour_teacher.h"

namespace eyelid::run {
namespace {

// Matches an event by its first label, and by its start and end to within a recheck interval.
MATCHER_P3(IsEvent, kind, start_s, end_s, "") {
  *result_listener << "label " << arg.labels[0] << ", " << Seconds(arg.span.start) << " to "
                   << Seconds(arg.span.end);
  return vision::KindOf(arg.labels[0]) == kind && !arg.possible &&
         std::abs(Seconds(arg.span.start) - start_s) <= 1 &&
         std::abs(Seconds(arg.span.end) - end_s) <= 2;
}

class Scanning : public testing::Test {
 protected:
  void AddVideo(const std::string& name, const SceneOptions& scene) {
    Scene(scene).WriteVideo(folder_ / name);
    options_.paths.push_back(folder_ / name);
  }
  storage::FullResults ScanAll() {
    options_.out = folder_ / "out";
    std::filesystem::remove_all(options_.out);
    ScanListener silent;
    return output::ReadResults(Scan(options_, silent).folder);
  }

  TempFolder folder_;
  ScanOptions options_{.teacher = std::string(vision::kColourTeacher)};
};

TEST_F(Scanning, FindsVisitsThroughWindRainAndALampPastAParkedCar) {
  AddVideo("yard.mp4",
           {.length = 120s,
            .rain = TimeSpan{.start = 40s, .end = 80s},
            .lamp = TimeSpan{.start = 90s, .end = 120s},
            .actors = {Standing(vision::Kind::kVehicle, {.end = 120s}, 0.4F, 0.72F),
                       Crossing(vision::Kind::kPerson, {.start = 20s, .end = 28s}, 0.8F),
                       Crossing(vision::Kind::kAnimal, {.start = 60s, .end = 62s}, 0.95F),
                       Crossing(vision::Kind::kPerson, {.start = 105s, .end = 110s}, 0.8F, true)}});
  for (const pipeline::GateMode gate :
       {pipeline::GateMode::kLearned, pipeline::GateMode::kMotion, pipeline::GateMode::kOff}) {
    options_.camera.gate = gate;
    const storage::FullResults results = ScanAll();
    EXPECT_THAT(results.files[0].events,
                testing::ElementsAre(IsEvent(vision::Kind::kPerson, 20, 28),
                                     IsEvent(vision::Kind::kAnimal, 60, 62),
                                     IsEvent(vision::Kind::kPerson, 105, 110)));
    EXPECT_EQ(results.files[0].events.at(0).labels.size(), 1);
    EXPECT_EQ(results.cameras[0].scenery.size(), 1);
    if (gate == pipeline::GateMode::kLearned) {
      EXPECT_LT(results.frames_taught, results.frames_analysed / 8);
    }
    if (gate == pipeline::GateMode::kOff) {
      EXPECT_EQ(results.frames_taught, 600);
    }
  }
}

TEST_F(Scanning, ACarMakesOneEventOnArrivingAndOneOnLeaving) {
  Actor car = Crossing(vision::Kind::kVehicle, {.start = 10s, .end = 63s}, 0.85F);
  car.path.insert(car.path.begin() + 1,
                  {{.time = 13s, .x = 0.5F, .y = 0.85F}, {.time = 60s, .x = 0.5F, .y = 0.85F}});
  AddVideo("yard.mp4", {.length = 75s, .actors = {car}});
  const storage::FullResults results = ScanAll();
  EXPECT_THAT(results.files[0].events,
              testing::ElementsAre(IsEvent(vision::Kind::kVehicle, 10, 21),
                                   IsEvent(vision::Kind::kVehicle, 60, 63)));
  EXPECT_EQ(results.cameras[0].scenery.size(), 1);
}

TEST_F(Scanning, ReportsADepartureAndListsAStationarySubjectOnce) {
  AddVideo("yard.mp4", {.length = 100s,
                        .actors = {Standing(vision::Kind::kVehicle, {.end = 80s}, 0.3F, 0.85F),
                                   Standing(vision::Kind::kPerson, {.end = 100s}, 0.8F, 0.9F)}});
  const std::vector<pipeline::Event> events = ScanAll().files[0].events;
  ASSERT_EQ(events.size(), 2);
  EXPECT_TRUE(events[0].stationary);
  EXPECT_THAT(events[1], IsEvent(vision::Kind::kVehicle, 80, 80));
  EXPECT_EQ(events[1].departed_labels.size(), 1);
}

TEST_F(Scanning, ClipsOfOneViewShareAGateAndASubjectMayBeInTheFirstFrame) {
  Actor dog = Standing(vision::Kind::kAnimal, {.end = 5s}, 0.5F, 0.8F);
  dog.path.back().x = 1.1F;
  AddVideo("1.mp4", {.length = 10s});
  AddVideo("2.mp4", {.length = 10s, .actors = {dog}});
  AddVideo("3.mp4", {.width = 240, .length = 2s});
  const storage::FullResults results = ScanAll();
  EXPECT_THAT(results.files[1].events, testing::ElementsAre(IsEvent(vision::Kind::kAnimal, 0, 4)));
  EXPECT_EQ(results.files[1].events.at(0).span.start, 0s);
  EXPECT_EQ(std::ranges::count(results.files[1].log, pipeline::SendReason::kLearning,
                               &pipeline::Observation::reason),
            0);
  EXPECT_EQ(results.files[1].camera, results.files[0].camera);
  EXPECT_NE(results.files[2].camera, results.files[0].camera);
}

// A teacher that overlooks every dog while `blind` is set.
class DogBlindTeacher : public vision::Teacher {
 public:
  [[nodiscard]] std::string name() const override { return "dog-blind"; }
  [[nodiscard]] std::vector<vision::Label> labels() const override { return real_->labels(); }
  [[nodiscard]] bool uses_pixels() const override { return false; }
  std::vector<vision::Detection> Detect(const vision::TeacherInput& input) override {
    EXPECT_TRUE(asked_.emplace(input.source, input.frame_number).second) << "asked twice";
    if (calls_left-- <= 0) throw std::runtime_error("it is down");
    return blind ? std::vector<vision::Detection>() : real_->Detect(input);
  }

  bool blind = true;
  int64_t calls_left = INT64_MAX;

 private:
  std::unique_ptr<vision::Teacher> real_ = vision::MakeColourTeacher();
  std::set<std::pair<std::string, int64_t>> asked_;
};

TEST_F(Scanning, FindsPeopleOnAPathWhereAShadowHasTaughtTheGateToBeQuiet) {
  // The teacher recognises people by a red that, when this dark, is hard to tell from the shadow.
  SceneOptions scene{.length = 270s};
  for (Time start = 5s; start < scene.length; start += 10s) {
    Actor& actor =
        scene.actors.emplace_back(Crossing(vision::Kind::kPerson, {start, start + 4s}, 0.88F));
    actor.shadow = start < 180s || start % 20s == 15s;
    actor.coat =
        actor.shadow ? std::array<uint8_t, 3>{40, 40, 40} : std::array<uint8_t, 3>{76, 12, 30};
  }
  AddVideo("path.mp4", scene);
  const storage::FullResults results = ScanAll();
  EXPECT_THAT(results.files[0].events,
              testing::ElementsAre(IsEvent(vision::Kind::kPerson, 185, 189),
                                   IsEvent(vision::Kind::kPerson, 205, 209),
                                   IsEvent(vision::Kind::kPerson, 225, 229),
                                   IsEvent(vision::Kind::kPerson, 245, 249),
                                   IsEvent(vision::Kind::kPerson, 265, 269)));
  for (const Actor& actor : scene.actors) {
    EXPECT_TRUE(std::ranges::any_of(results.files[0].log, [&](const pipeline::Observation& call) {
      return actor.When().Overlaps({call.time, call.time});
    })) << Seconds(actor.When().start);
  }
}

TEST_F(Scanning, AMissBringsASecondPassThatFindsWhatABlindedGateSkipped) {
  // These dogs do not move, and are too small to be sent to the teacher unless the gate fires.
  SceneOptions visits{.width = 480, .height = 270, .length = 60s};
  for (Time start = 5s; start + 4s < visits.length; start += 8s)
    visits.actors.emplace_back(Standing(vision::Kind::kAnimal, {start, start + 4s}, 0.5F, 0.95F))
        .height = 0.025F;
  AddVideo("dogs.mp4", visits);
  options_.confidence = 0.3F;

  options_.data_dir = folder_ / "data";
  ScanListener silent;

  // A teacher that overlooks the dogs trains the gate to overlook them too. A low recall then
  // raises the gate's threshold well above whatever weak firing is left.
  for (int training_scan = 0; training_scan < 4; ++training_scan) {
    options_.out = folder_ / fmt::format("lesson-{}", training_scan);
    DogBlindTeacher teacher;
    Scan(options_, InputsFor(options_), teacher, silent);
  }
  options_.recall = 0.05;

  const auto scan_sighted = [&](const std::string& name, Time audit,
                                int64_t max_calls = INT64_MAX) {
    options_.out = folder_ / ("out-" + name);
    options_.data_dir = folder_ / ("data-" + name);
    options_.camera.audit_draw = Seconds(audit) / Seconds(pipeline::kMeanAuditInterval);
    if (!exists(options_.data_dir))
      copy(folder_ / "data", options_.data_dir, std::filesystem::copy_options::recursive);
    DogBlindTeacher sighted;
    sighted.blind = false;
    sighted.calls_left = max_calls;
    return output::ReadResults(Scan(options_, InputsFor(options_), sighted, silent).folder);
  };
  // An audit that falls on the last dog leaves next to nothing to learn from.
  storage::FullResults results;
  for (const Time audit : {23s, 55s}) {
    SCOPED_TRACE(Seconds(audit));
    results = scan_sighted(std::to_string(audit / 1s), audit);
    EXPECT_EQ(results.totals.events, std::ssize(visits.actors));
    EXPECT_GE(results.second_pass_events, (audit - 5s) / 8s);
    EXPECT_GE(results.AuditOf(vision::Medium::kVideo).occupied, 1);
  }
  EXPECT_EQ(results.gates.at(0).started_from, "dogs");
  EXPECT_EQ(results.frames_taught, results.files[0].log.size());
  EXPECT_EQ(results.frames_analysed, 300);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(options_.out / "clips"), {}),
            visits.actors.size());
  EXPECT_THAT(output::Summarise(results).misses,
              testing::HasSubstr("a retrained gate went over 1 file again"));

  const storage::FullResults cut =
      scan_sighted("cut", 55s, results.frames_taught - results.second_pass_calls);
  EXPECT_THAT(cut.unfinished, testing::HasSubstr("its second pass failed"));
  EXPECT_EQ(cut.totals.events, 1);
  const storage::FullResults resumed = scan_sighted("cut", 55s);
  EXPECT_EQ(resumed.totals.events, std::ssize(visits.actors));
  EXPECT_EQ(resumed.unfinished, "");
  EXPECT_EQ(resumed.totals.files_warned, 0);
}

TEST_F(Scanning, JobsChangeNothingButTheTime) {
  for (const char* name : {"ch1.mp4", "ch2.mp4"})
    AddVideo(name, {.length = 8s,
                    .actors = {Crossing(vision::Kind::kPerson, {.start = 2s, .end = 5s}, 0.8F)}});
  options_.camera.gate = pipeline::GateMode::kOff;
  const auto written = [&](int jobs) {
    options_.jobs = jobs;
    EXPECT_EQ(ScanAll().totals.events, 2);
    return ReadFile(options_.out / "events.json") + ReadFile(options_.out / "detections.json");
  };
  EXPECT_EQ(written(1), written(5));
}

TEST_F(Scanning, TheSameSeedGivesTheSameResults) {
  AddVideo("yard.mp4",
           {.length = 100s,
            .actors = {Crossing(vision::Kind::kPerson, {.start = 20s, .end = 25s}, 0.8F)}});
  const auto written = [&] {
    EXPECT_EQ(ScanAll().totals.events, 1);
    return ReadFile(options_.out / "events.json") + ReadFile(options_.out / "detections.json");
  };
  EXPECT_EQ(written(), written());
}

}  // namespace
}  // namespace eyelid::run
