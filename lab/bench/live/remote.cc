// Measures cameras that reach their hub through Mosquitto.

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <random>

#include "base/temp_folder.h"
#include "lab/bench/live/setup.h"
#include "lab/gate/parallel.h"
#include "lab/gate/trial.h"
#include "run/demo/scene.h"
#include "video/media/video_reader.h"
#include "vision/detect/colour_teacher.h"

namespace eyelid::lab {
namespace {

namespace fs = std::filesystem;

// Runs a program for the lifetime of this object.
class ChildProcess {
 public:
  explicit ChildProcess(std::vector<std::string> words) {
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    if (posix_spawn(&id_, arguments[0], nullptr, nullptr, arguments.data(), environ) != 0)
      throw std::runtime_error("cannot run " + words[0]);
  }
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess() {
    kill(id_, SIGTERM);
    waitpid(id_, nullptr, 0);
  }

  [[nodiscard]] ProcessLoad usage() const { return UsageOf(id_); }

 private:
  pid_t id_ = 0;
};

class Broker {
 public:
  // Throws if Mosquitto could not listen, so that nothing is sent to another program on that port.
  explicit Broker(const LiveSetup& setup) {
    constexpr int kFirstPort = 20'000;
    constexpr int kPorts = 10'000;
    const int port = kFirstPort + getpid() % kPorts;
    WriteFile(folder_ / "mosquitto.conf",
              fmt::format("listener {} 127.0.0.1\nallow_anonymous true\nlog_type error\n", port));
    program_.emplace(std::vector<std::string>{setup.mosquitto, "-c", folder_ / "mosquitto.conf"});
    Clock().Sleep(1s, {});
    if (program_->usage().resident_mb == 0) throw std::runtime_error("Mosquitto did not start");
    options.url = fmt::format("mqtt://127.0.0.1:{}", port);
  }

  transport::MqttOptions options;

 private:
  TempFolder folder_;
  std::optional<ChildProcess> program_;
};

// The demo's teacher, with a delay in each call to imitate a slower model.
class DelayedTeacher : public vision::Teacher {
 public:
  [[nodiscard]] std::string name() const override { return teacher_->name(); }
  [[nodiscard]] std::vector<vision::Label> labels() const override { return teacher_->labels(); }
  std::vector<vision::Detection> Detect(const vision::TeacherInput& input) override {
    std::this_thread::sleep_for(delay.load());
    return teacher_->Detect(input);
  }

  std::atomic<Time> delay;

 private:
  std::unique_ptr<vision::Teacher> teacher_ = vision::MakeColourTeacher();
};

// Many live cameras, each with its own MQTT connection, that share one decoded video.
class Fleet {
 public:
  Fleet(const fs::path& video_path, const std::vector<std::string>& names, const fs::path& data,
        const transport::MqttOptions& mqtt) {
    for (video::VideoReader reader(video_path);
         const std::optional<video::Frame> frame = reader.Next();)
      frames_.push_back(*frame);
    std::mt19937 random(names.size());
    for (const std::string& name : names) {
      const run::LiveCameraConfig config{
          .name = name, .source = {.path = video_path}, .data_dir = data, .clips = false};
      Member& member = members_.emplace_back(
          transport::ConnectMqtt(mqtt, run::Uplink::ClientOptionsFor(config), log_),
          random() % frames_.size());
      member.camera.emplace(config, *member.bus, clock_, log_);
    }
    thread_ = std::jthread([this](const std::stop_token& stop) { Play(stop); });
  }

 private:
  struct Member {
    std::unique_ptr<transport::Bus> bus;
    size_t next_frame = 0;
    std::optional<run::LiveCamera> camera;
  };

  void Play(const std::stop_token& stop) {
    const video::StreamInfo stream{.origin = clock_.Now(),
                                   .frame_rate = run::SceneOptions().frame_rate};
    for (Time time = stream.origin; clock_.Sleep(time - clock_.Now(), stop);
         time += FromSeconds(1 / stream.frame_rate)) {
      for (Member& member : members_) {
        video::Frame frame = frames_[member.next_frame++ % frames_.size()];
        frame.time = time;
        member.camera.value().Poll();
        member.camera.value().ProcessFrame(frame, stream);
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
  std::vector<Time> lags;  // The cameras' lags, in ascending order.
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

bool MeasureCamera(const LiveSetup& setup) {
  constexpr double kMaxMb = 100;
  constexpr double kMaxCore = 0.03;
  constexpr double kMaxBytes = 0.02;
  // A camera sends frames at start-up, to learn what is in view.
  constexpr Time kStartUpTime = 15s;
  const TempFolder folder;
  const std::unique_ptr<vision::Teacher> teacher = vision::LoadTeacher({});
  const std::vector<Composite> views = Composite::All(setup);
  const std::vector<VideoFeed> feeds = InParallel(views.size(), [&](size_t i) {
    views[i].Warm(*teacher, folder / "data", {views[i].clip()});
    return views[i].Cut(views[i].LongestQuiet(), folder / (views[i].clip() + ".mp4"));
  });
  const Broker broker(setup);
  Clock clock;
  const Log log = LogToStandardError;
  run::LiveService service(*teacher, {.data_dir = folder / "data"}, {.mqtt = broker.options}, {},
                           clock, log);
  service.Start();
  std::map<std::string, ChildProcess> programs;
  for (const VideoFeed& feed : feeds) {
    programs.try_emplace(feed.path.stem(),
                         std::vector<std::string>{setup.camera_program, feed.path, "--mqtt",
                                                  broker.options.url, "--data-dir", folder.path()});
  }
  clock.Sleep(kStartUpTime, {});
  const run::HubReport before = service.hub().Report(false);
  const Time length = std::ranges::min(feeds, {}, &VideoFeed::length).length;
  clock.Sleep(length - kStartUpTime, {});
  const run::HubReport after = service.hub().Report(false);

  fmt::print(
      "| View | Peak memory | Of a core | Frames sent in {:.0f} quiet seconds | Bytes | Of the "
      "stream's "
      "|\n|---|---|---|---|---|---|\n",
      Seconds(length - kStartUpTime));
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

bool MeasureFleet(const LiveSetup& setup) {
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
  DelayedTeacher teacher;
  run::ScanOptions shared;
  shared.data_dir = folder / "data";
  RunTrial({.paths = {folder / "lesson.mp4"}, .camera_name = names[0], .data_dir = shared.data_dir},
           pipeline::GateMode::kLearned, 0, &teacher);
  ShareGate(teacher, shared.data_dir, names);

  const Broker broker(setup);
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
