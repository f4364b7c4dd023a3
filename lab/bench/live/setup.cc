#include "lab/bench/live/setup.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "lab/gate/parallel.h"
#include "lab/gate/scoring.h"
#include "lab/gate/trial.h"
#include "video/media/clip_cutter.h"

namespace eyelid::lab {
namespace {

namespace fs = std::filesystem;

constexpr Time kRecordedInterval = 200ms;  // The time between recorded frames in a composite.

// Replays a model's recorded detections under the model's own identity, so that the real model can
// use the gates that they train.
class ReplayTeacher : public vision::Teacher {
 public:
  ReplayTeacher(const vision::Teacher& model, const run::ScanOptions& clip)
      : model_(model),
        labels_(model.labels()),
        recording_(vision::LoadTeacher({.name = clip.teacher})),
        recorded_labels_(recording_->labels()),
        file_(clip.paths.at(0).filename()) {}

  [[nodiscard]] std::string name() const override { return model_.name(); }
  [[nodiscard]] std::string identity() const override { return model_.identity(); }
  [[nodiscard]] std::vector<vision::Label> labels() const override { return labels_; }
  [[nodiscard]] bool uses_pixels() const override { return false; }
  std::vector<vision::Detection> Detect(const vision::TeacherInput& input) override {
    std::vector<vision::Detection> detections = recording_->Detect(
        {.source = file_, .frame_number = input.time / kRecordedInterval, .time = input.time});
    for (vision::Detection& detection : detections) {
      const auto own = std::ranges::find(labels_, recorded_labels_.at(detection.label).name,
                                         &vision::Label::name);
      if (own == labels_.end()) throw std::runtime_error("the recording is of another model");
      detection.label = static_cast<int>(own - labels_.begin());
    }
    return detections;
  }

 private:
  const vision::Teacher& model_;
  std::vector<vision::Label> labels_;
  std::unique_ptr<vision::Teacher> recording_;
  std::vector<vision::Label> recorded_labels_;
  std::string file_;
};

// Returns the visits that begin within `part`, with times measured from its start.
std::vector<TimeSpan> Within(const std::vector<TimeSpan>& visits, TimeSpan part) {
  std::vector<TimeSpan> within;
  for (const TimeSpan& visit : visits) {
    if (visit.start >= part.start && visit.start + vision::kVisitGap < part.end)
      within.push_back({.start = visit.start - part.start, .end = visit.end - part.start});
  }
  return within;
}

}  // namespace

std::vector<TimeSpan> VisitsIn(const run::ScanOptions& recorded_clip) {
  std::vector<TimeSpan> spans;
  for (const Reference reference(RunTrial(recorded_clip, pipeline::GateMode::kOff));
       const Visit& visit : reference.visits()) {
    spans.push_back({.start = visit.frames.front(), .end = visit.frames.back()});
  }
  return spans;
}

std::vector<Composite> Composite::All(const LiveSetup& setup) {
  constexpr std::array kClips = {"room", "curtain", "lobby", "car_park"};
  std::vector<Composite> all;
  for (std::optional<Composite>& composite : InParallel(kClips.size(), [&](size_t i) {
         return std::optional(Composite(setup.footage, kClips.at(i)));
       })) {
    all.push_back(std::move(composite).value());
  }
  return all;
}

Composite::Composite(const fs::path& folder, const std::string& clip)
    : stream_(folder / (clip + "_stream.mp4")),
      clip_(clip),
      options_(RecordedClip(folder, clip + "_long", {})),
      visits_(VisitsIn(options_)) {}

VideoFeed Composite::Cut(TimeSpan part, const fs::path& destination) const {
  part.start = video::ClipCutter(stream_).Cut(part, destination);
  return {.path = destination, .length = part.Length(), .visits = Within(visits_, part)};
}

TimeSpan Composite::LongestQuiet() const {
  constexpr Time kMargin = 5s;
  std::vector<TimeSpan> gaps = {{.start = kHalf, .end = 2 * kHalf}};
  for (const TimeSpan& visit : visits_) {
    if (visit.end < kHalf) continue;
    gaps.back().end = visit.start - kMargin;
    gaps.push_back({.start = visit.end + kMargin, .end = 2 * kHalf});
  }
  return std::ranges::max(gaps, {}, &TimeSpan::Length);
}

void Composite::Warm(const vision::Teacher& teacher, const fs::path& data,
                     const std::vector<std::string>& cameras) const {
  run::ScanOptions options;
  options.paths = {stream_};
  options.to = fmt::format("{}", Seconds(kHalf));
  options.data_dir = data;
  options.camera_name = cameras.at(0);
  ReplayTeacher replay(teacher, options_);
  RunTrial(options, pipeline::GateMode::kLearned, 0, &replay);
  ShareGate(teacher, data, cameras);
}

void ShareGate(const vision::Teacher& teacher, const fs::path& data,
               const std::vector<std::string>& cameras) {
  run::GateCache gate_cache(data,
                            storage::TaskOf(teacher.identity(), teacher.name(),
                                            vision::LabelFilter(teacher.labels(), {})),
                            {});
  storage::GateStore::Handle handle;
  std::string started_from;
  const std::unique_ptr<pipeline::Learner> learner = gate_cache.Load(
      {.name = cameras.at(0), .view = vision::BlankThumbnail()}, {}, handle, started_from);
  if (started_from.empty()) throw std::runtime_error(cameras[0] + " has learned no gate");
  for (const std::string& camera : std::span(cameras).subspan(1)) {
    handle = {};
    gate_cache.Save({.name = camera, .view = vision::BlankThumbnail()}, *learner, {.taught = 1},
                    handle);
  }
}

ProcessLoad UsageOf(pid_t process) {
  constexpr double kKibPerMb = 1e6 / 1024;
  clockid_t clock{};
  timespec used{};
  if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &used) != 0)
    throw std::runtime_error("a program has died");
  ProcessLoad usage{.cpu_s =
                        static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9};
  std::ifstream status(fmt::format("/proc/{}/status", process));
  for (std::string word; status >> word;) {
    if (word == "VmRSS:") status >> usage.resident_mb;
    if (word == "VmHWM:") status >> usage.peak_mb;
  }
  usage.resident_mb /= kKibPerMb;
  usage.peak_mb /= kKibPerMb;
  return usage;
}

void LogToStandardError(const std::string& line) { fmt::print(stderr, "{}\n", line); }

}  // namespace eyelid::lab
