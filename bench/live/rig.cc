#include "rig.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "eval/parallel.h"
#include "eval/scoring.h"
#include "eval/trial.h"
#include "media/clip_cutter.h"

namespace eyelid {
namespace {

namespace fs = std::filesystem;

constexpr Time kRecordedInterval = 200ms;  // Of a composite.

// A model's recorded answers under its own name, so that it can use the gates that they train.
class Understudy : public Teacher {
 public:
  Understudy(const Teacher& model, const ScanOptions& clip)
      : model_(model),
        labels_(model.labels()),
        recording_(LoadTeacher({.name = clip.teacher})),
        recorded_labels_(recording_->labels()),
        file_(clip.paths.at(0).filename()) {}

  [[nodiscard]] std::string name() const override { return model_.name(); }
  [[nodiscard]] std::string identity() const override { return model_.identity(); }
  [[nodiscard]] std::vector<Label> labels() const override { return labels_; }
  [[nodiscard]] bool sees() const override { return false; }
  std::vector<Detection> Detect(const Query& query) override {
    std::vector<Detection> detections = recording_->Detect(
        {.source = file_, .frame_number = query.time / kRecordedInterval, .time = query.time});
    for (Detection& detection : detections) {
      const auto own =
          std::ranges::find(labels_, recorded_labels_.at(detection.label).name, &Label::name);
      if (own == labels_.end()) throw std::runtime_error("the recording is of another model");
      detection.label = static_cast<int>(own - labels_.begin());
    }
    return detections;
  }

 private:
  const Teacher& model_;
  std::vector<Label> labels_;
  std::unique_ptr<Teacher> recording_;
  std::vector<Label> recorded_labels_;
  std::string file_;
};

// Those that begin within `part`, timed from its start.
std::vector<Span> Within(const std::vector<Span>& visits, Span part) {
  std::vector<Span> within;
  for (const Span& visit : visits) {
    if (visit.start >= part.start && visit.start + kVisitGap < part.end)
      within.push_back({.start = visit.start - part.start, .end = visit.end - part.start});
  }
  return within;
}

}  // namespace

std::vector<Span> VisitsIn(const ScanOptions& recorded_clip) {
  std::vector<Span> spans;
  for (const Reference reference(RunTrial(recorded_clip, GateMode::kOff));
       const Visit& visit : reference.visits()) {
    spans.push_back({.start = visit.frames.front(), .end = visit.frames.back()});
  }
  return spans;
}

std::vector<Composite> Composite::All(const LiveSetup& rig) {
  constexpr std::array kClips = {"room", "curtain", "lobby", "car_park"};
  std::vector<Composite> all;
  for (std::optional<Composite>& composite : InParallel(kClips.size(), [&](size_t i) {
         return std::optional(Composite(rig.footage, kClips.at(i)));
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

Feature Composite::Cut(Span part, const fs::path& destination) const {
  part.start = ClipCutter(stream_).Cut(part, destination);
  return {.path = destination, .length = part.Length(), .visits = Within(visits_, part)};
}

Span Composite::LongestQuiet() const {
  constexpr Time kMargin = 5s;
  std::vector<Span> gaps = {{.start = kHalf, .end = 2 * kHalf}};
  for (const Span& visit : visits_) {
    if (visit.end < kHalf) continue;
    gaps.back().end = visit.start - kMargin;
    gaps.push_back({.start = visit.end + kMargin, .end = 2 * kHalf});
  }
  return std::ranges::max(gaps, {}, &Span::Length);
}

void Composite::Warm(const Teacher& teacher, const fs::path& data,
                     const std::vector<std::string>& cameras) const {
  ScanOptions options;
  options.paths = {stream_};
  options.to = fmt::format("{}", Seconds(kHalf));
  options.data_dir = data;
  options.camera_name = cameras.at(0);
  Understudy understudy(teacher, options_);
  RunTrial(options, GateMode::kLearned, 0, &understudy);
  ShareGate(teacher, data, cameras);
}

void ShareGate(const Teacher& teacher, const fs::path& data,
               const std::vector<std::string>& cameras) {
  Keeper keeper(data, TaskOf(teacher.identity(), teacher.name(), Wanted(teacher.labels(), {})), {});
  Store::Slot slot;
  std::string warmed_by;
  const std::unique_ptr<Learner> learner =
      keeper.Resume({.name = cameras.at(0), .view = BlankThumbnail()}, {}, slot, warmed_by);
  if (warmed_by.empty()) throw std::runtime_error(cameras[0] + " has learned no gate");
  for (const std::string& camera : std::span(cameras).subspan(1)) {
    slot = {};
    keeper.Keep({.name = camera, .view = BlankThumbnail()}, *learner, {.taught = 1}, slot);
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

}  // namespace eyelid
