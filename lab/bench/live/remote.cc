// Cameras that reach their hub through Mosquitto.

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <random>

#include "base/temp_folder.h"
#include "lab/bench/live/rig.h"
#include "lab/gate/parallel.h"
#include "lab/gate/trial.h"
#include "run/demo/scene.h"
#include "video/media/video_reader.h"
#include "vision/detect/colour_teacher.h"

namespace eyelid::lab {
namespace {

namespace fs = std::filesystem;

// A program that runs for as long as this lives.
class Child {
 public:
  explicit Child(std::vector<std::string> words) {
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    if (posix_spawn(&id_, arguments[0], nullptr, nullptr, arguments.data(), environ) != 0)
      throw std::runtime_error("cannot run " + words[0]);
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    kill(id_, SIGTERM);
    waitpid(id_, nullptr, 0);
  }

  [[nodiscard]] ProcessLoad usage() const { return UsageOf(id_); }

 private:
  pid_t id_ = 0;
};

class Broker {
 public:
  // Throws if it could not listen, so that nothing is sent to whatever else has the port.
  explicit Broker(const LiveSetup& rig) {
    constexpr int kFirstPort = 20'000;
    constexpr int kPorts = 10'000;
    const int port = kFirstPort + getpid() % kPorts;
    WriteFile(folder_ / "mosquitto.conf",
              fmt::format("listener {} 127.0.0.1\nallow_anonymous true\nlog_type error\n", port));
    program_.emplace(std::vector<std::string>{rig.mosquitto, "-c", folder_ / "mosquitto.conf"});
    Clock().Sleep(1s, {});
    if (program_->usage().resident_mb == 0) throw std::runtime_error("Mosquitto did not start");
    options.url = fmt::format("mqtt://127.0.0.1:{}", port);
  }

  transport::MqttOptions options;

 private:
  TempFolder folder_;
  std::optional<Child> program_;
};

// The demo's teacher, taking as long over a call as another would.
class Dawdler : public vision::Teacher {
 public:
  [[nodiscard]] std::string name() const override { return teacher_->name(); }
  [[nodiscard]] std::vector<vision::Label> labels() const override { return teacher_->labels(); }
  std::vector<vision::Detection> Detect(const vision::TeacherInput& query) override {
    std::this_thread::sleep_for(delay.load());
    return teacher_->Detect(query);
  }

  std::atomic<Time> delay;

 private:
  std::unique_ptr<vision::Teacher> teacher_ = vision::MakeColourTeacher();
};

// Real cameras' loops, each with its own connection, which share one decoded film.
class Fleet {
 public:
  Fleet(const fs::path& film, const std::vector<std::string>& names, const fs::path& data,
        const transport::MqttOptions& mqtt) {
    for (video::VideoReader reader(film); const std::optional<video::Frame> frame = reader.Next();)
      frames_.push_back(*frame);
    std::mt19937 random(names.size());
    for (const std::string& name : names) {
      const run::LiveCameraConfig plan{
          .name = name, .source = {.path = film}, .data_dir = data, .clips = false};
      Member& member = members_.emplace_back(
          transport::ConnectMqtt(mqtt, run::Uplink::ClientOptionsFor(plan), log_),
          random() % frames_.size());
      member.sensor.emplace(plan, *member.bus, clock_, log_);
    }
    thread_ = std::jthread([this](const std::stop_token& stop) { Play(stop); });
  }

 private:
  struct Member {
    std::unique_ptr<transport::Bus> bus;
    size_t next_frame = 0;
    std::optional<run::LiveCamera> sensor;
  };

  void Play(const std::stop_token& stop) {
    const video::StreamInfo opening{.origin = clock_.Now(),
                                    .frame_rate = run::SceneOptions().frame_rate};
    for (Time time = opening.origin; clock_.Sleep(time - clock_.Now(), stop);
         time += FromSeconds(1 / opening.frame_rate)) {
      for (Member& member : members_) {
        video::Frame frame = frames_[member.next_frame++ % frames_.size()];
        frame.time = time;
        member.sensor.value().Poll();
        member.sensor.value().ProcessFrame(frame, opening);
      }
    }
  }

  Clock clock_;
  Log log_ = [](const std::string&) {};
  std::vector<video::Frame> frames_;
  std::list<Member> members_;
  std::jthread thread_;
};

struct Load {
  int64_t calls = 0;
  int64_t dropped = 0;
  int64_t events = 0;
  int64_t analysed = 0;
  std::vector<Time> lags;  // Rising.
};

Load LoadOn(run::LiveHub& hub) {
  Load load;
  for (const run::CameraReport& camera : hub.Report(false).cameras) {
    load.calls += camera.stats.taught();
    load.dropped += camera.stats.counts().dropped;
    load.analysed += camera.stats.counts().analysed;
    load.events += camera.events;
    load.lags.push_back(camera.lag);
  }
  std::ranges::sort(load.lags);
  return load;
}

}  // namespace

bool MeasureCamera(const LiveSetup& rig) {
  constexpr double kMaxMb = 100;
  constexpr double kMaxCore = 0.03;
  constexpr double kMaxBytes = 0.02;
  constexpr Time kOpening = 15s;  // A camera that starts asks what is in view.
  const TempFolder folder;
  const std::unique_ptr<vision::Teacher> teacher = vision::LoadTeacher({});
  const std::vector<Composite> views = Composite::All(rig);
  const std::vector<Feature> features = InParallel(views.size(), [&](size_t i) {
    views[i].Warm(*teacher, folder / "data", {views[i].clip()});
    return views[i].Cut(views[i].LongestQuiet(), folder / (views[i].clip() + ".mp4"));
  });
  const Broker broker(rig);
  Clock clock;
  const Log log = LogToStandardError;
  run::LiveService service(*teacher, {.data_dir = folder / "data"}, {.mqtt = broker.options}, {},
                           clock, log);
  service.Start();
  std::map<std::string, Child> programs;
  for (const Feature& feature : features) {
    programs.try_emplace(feature.path.stem(),
                         std::vector<std::string>{rig.camera_program, feature.path, "--mqtt",
                                                  broker.options.url, "--data-dir", folder.path()});
  }
  clock.Sleep(kOpening, {});
  const run::HubReport before = service.hub().Report(false);
  const Time length = std::ranges::min(features, {}, &Feature::length).length;
  clock.Sleep(length - kOpening, {});
  const run::HubReport after = service.hub().Report(false);

  fmt::print(
      "| View | Peak memory | Of a core | Frames sent in {:.0f} quiet seconds | Bytes | Of the "
      "stream's "
      "|\n|---|---|---|---|---|---|\n",
      Seconds(length - kOpening));
  bool all_met = after.cameras.size() == views.size();
  for (size_t i = 0; i < after.cameras.size(); ++i) {
    const auto grown = [&](int64_t run::CameraCounts::* count) {
      return static_cast<double>(after.cameras[i].stats.counts().*count -
                                 before.cameras.at(i).stats.counts().*count);
    };
    const ProcessLoad usage = programs.at(after.cameras[i].name).usage();
    const double core = usage.cpu_s / Seconds(length);
    const double bytes =
        grown(&run::CameraCounts::sent_bytes) / grown(&run::CameraCounts::stream_bytes);
    fmt::print("| {} | {:.0f} MB | {:.1f}% | {} | {:.0f} kB | {:.1f}% |\n", after.cameras[i].name,
               usage.peak_mb, 100 * core,
               after.cameras[i].stats.taught() - before.cameras[i].stats.taught(),
               grown(&run::CameraCounts::sent_bytes) / 1e3, 100 * bytes);
    all_met = all_met && usage.peak_mb < kMaxMb && core < kMaxCore && bytes < kMaxBytes;
  }
  return all_met;
}

bool MeasureFleet(const LiveSetup& rig) {
  constexpr int kCameras = 200;
  constexpr Time kStage = 60s;
  const TempFolder folder;
  run::SceneOptions scene{.length = 60s, .take = 1};
  for (const Time start : {10s, 25s, 40s})
    scene.actors.push_back(run::Crossing(vision::Kind::kPerson, {start, start + 6s}, 0.8F));
  run::Scene(scene).WriteVideo(folder / "lesson.mp4");
  run::Scene({.length = 300s, .actors = {scene.actors[0]}}).WriteVideo(folder / "film.mp4");
  std::vector<std::string> names(kCameras);
  for (int i = 0; i < kCameras; ++i) names[i] = fmt::format("camera-{}", i);
  Dawdler teacher;
  run::ScanOptions shared;
  shared.data_dir = folder / "data";
  RunTrial({.paths = {folder / "lesson.mp4"}, .camera_name = names[0], .data_dir = shared.data_dir},
           pipeline::GateMode::kLearned, 0, &teacher);
  ShareGate(teacher, shared.data_dir, names);

  const Broker broker(rig);
  Clock clock;
  const Log log = [](const std::string&) {};
  run::LiveService service(teacher, shared, {.mqtt = broker.options}, {}, clock, log);
  service.Start();
  const Fleet fleet(folder / "film.mp4", names, folder / "cameras", broker.options);
  clock.Sleep(kStage, {});
  fmt::print(
      "| A teacher call | Frames a second | Calls a second | Events | Dropped | Median lag | Worst "
      "lag | Memory, with the cameras' |\n|---|---|---|---|---|---|---|---|\n");
  for (const Time delay : {0ms, 50ms, 150ms, 450ms}) {
    teacher.delay = delay;
    const Load before = LoadOn(service.hub());
    clock.Sleep(kStage, {});
    const Load after = LoadOn(service.hub());
    if (after.lags.size() != kCameras) return false;
    fmt::print("| {} ms | {:.0f} | {:.1f} | {} | {} | {:.0f} s | {:.0f} s | {:.0f} MB |\n",
               delay / 1ms, static_cast<double>(after.analysed - before.analysed) / Seconds(kStage),
               static_cast<double>(after.calls - before.calls) / Seconds(kStage),
               after.events - before.events, after.dropped - before.dropped,
               Seconds(after.lags[kCameras / 2]), Seconds(after.lags.back()),
               UsageOf(getpid()).resident_mb);
  }
  return true;
}

}  // namespace eyelid::lab
