#include "scan/scan.h"

#include <fmt/ranges.h>
#include <malloc.h>

#include <algorithm>
#include <stdexcept>

#include "core/files.h"
#include "events/still_events.h"
#include "events/video_events.h"
#include "media/frame_source.h"
#include "report/snapshot.h"
#include "scan/event_media.h"
#include "scan/part.h"
#include "scan/site.h"
#include "scan/throttle.h"

namespace eyelid {
namespace {

namespace fs = std::filesystem;

constexpr const char* kDefaultFolder = "eyelid-out";
constexpr Time kProgressInterval = 250ms;
constexpr Time kPublishInterval = 5s;
// Frames further apart than this, and than several of their usual intervals, have a gap in the
// recording between them. What follows a gap is a new clip.
constexpr Time kShortestGap = 5s;
constexpr double kIntervalsPerGap = 3;

// By default glibc returns each large tensor to the system and maps it again, which takes a
// quarter of the time in training.
void KeepFreedMemory() {
  constexpr int kLargestMmapThreshold = 32 << 20;
  constexpr int kTrimThreshold = 256 << 20;
  mallopt(M_MMAP_THRESHOLD, kLargestMmapThreshold);
  mallopt(M_TRIM_THRESHOLD, kTrimThreshold);
}

// All that decides a scan's results.
std::string Identity(const ScanOptions& options, const Inputs& inputs) {
  const auto stamp = [](const fs::path& path) {
    std::error_code absent;
    return fs::last_write_time(path, absent).time_since_epoch().count();
  };
  std::string identity = fmt::format(
      "{} {:?} {} {} {} {} {} {} {:?} {:?} {:?} {}", options.find, options.teacher,
      stamp(options.teacher), options.confidence.value_or(0), static_cast<int>(options.camera.gate),
      options.camera.fps, options.camera.recheck_s, options.camera.seed, options.camera_name,
      options.from, options.to, options.clips);
  for (const Input& input : inputs.files) {
    identity += fmt::format("\n{} {} {}", input.path.string(), input.bytes, stamp(input.path));
  }
  return identity;
}

std::unique_ptr<Teacher> TeacherFor(const ScanOptions& options, const Inputs& inputs,
                                    ScanListener& listener) {
  TeacherOptions teacher{.name = options.teacher,
                         .root = inputs.root,
                         .fps = options.camera.fps,
                         .on_download = [&](uintmax_t bytes, uintmax_t total_bytes) {
                           listener.OnDownload(bytes, total_bytes);
                           return !listener.ShouldStop();
                         }};
  teacher.lowest_score = std::min(teacher.lowest_score, options.confidence.value_or(1) / 2);
  return LoadTeacher(teacher);
}

// Trouble with the results, which unlike trouble with one input ends the scan.
struct OutputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Scanner {
 public:
  Scanner(const ScanOptions& options, Inputs inputs, ScanListener& listener)
      : options_(options),
        listener_(listener),
        part_(options.from, options.to),
        inputs_(std::move(inputs)),
        teacher_(TeacherFor(options, inputs_, listener)),
        wanted_(teacher_->labels(), options.find, options.confidence),
        folder_(options.out.empty() ? kDefaultFolder : options.out, options.out.empty(),
                Identity(options, inputs_)),
        site_(*teacher_, wanted_, options.camera),
        results_{.root = inputs_.root.string(),
                 .teacher = teacher_->name(),
                 .labels = wanted_.labels(),
                 .looked_for = wanted_.Describe(),
                 .files_listed = std::ssize(inputs_.files),
                 .files_ignored = inputs_.ignored} {
    for (const Input& input : inputs_.files) total_bytes_ += static_cast<double>(input.bytes);
  }

  ScanOutcome Run() {
    publishing_.Run([&] { Publish(); });
    listener_.OnStart(results_, folder_.path());
    for (const Input& input : inputs_.files) {
      if (Stopped()) break;
      ++progress_.file_number;
      ScanFile(input);
      bytes_done_ += static_cast<double>(input.bytes);
    }
    if (results_.state == ScanState::kRunning) results_.state = ScanState::kFinished;
    Publish();
    return {.results = std::move(results_), .folder = folder_.path()};
  }

 private:
  // The video being scanned. Its events are those of its finished clips, then those of the last.
  struct Video {
    FileResult* file;
    EventMedia media;
    Site::Station* station = nullptr;
    size_t finished_events = 0;
  };

  bool Stopped() {
    if (listener_.ShouldStop()) results_.state = ScanState::kInterrupted;
    return results_.state == ScanState::kInterrupted;
  }

  void ScanFile(const Input& input) {
    FileResult& file = results_.files.emplace_back(
        FileResult{.name = input.name,
                   .camera = options_.camera_name.empty() ? input.camera : options_.camera_name,
                   .failure = input.failure});
    try {
      if (file.failure.empty() && !Read(input, file)) {
        results_.files.pop_back();
        return;
      }
    } catch (const OutputError&) {
      throw;
    } catch (const std::exception& error) {
      file.failure = error.what();
    }
    footage_done_ += FootageOf(file);
    events_done_ += std::ranges::count(file.events, false, &Event::possible);
    listener_.OnFileDone(file);
    publishing_.Run([&] { Publish(); });
  }

  // Returns false if none of the file is within --from and --to.
  bool Read(const Input& input, FileResult& file) {
    VideoReader reader(input.path);
    file.is_picture = reader.info().is_picture;
    file.frame_rate = reader.info().frame_rate;
    const bool within =
        file.is_picture ? ScanPicture(reader, input, file) : ScanVideo(reader, input, file);
    std::ranges::copy(reader.Warnings(), std::back_inserter(file.warnings));
    return within;
  }

  bool ScanPicture(VideoReader& reader, const Input& input, FileResult& file) {
    const std::optional<Frame> frame = [&] {
      const Stopwatch stopwatch(results_.decode_s);
      return reader.Next();
    }();
    if (!frame) throw std::runtime_error("the picture does not decode, or is over 210 megapixels");
    file.start = reader.info().start;
    if (part_.by_clock()) {
      const std::optional<Span> part = part_.Within(file.start);
      if (!part || part->start > Time{}) return false;
    }
    ++results_.frames_decoded;
    ++results_.frames_analysed;
    Site::Station& station = site_.ForPicture(file.camera);
    station.camera.LookAtStill(file.name, *frame);
    Settle(station);
    file.log = site_.hub().TakeLog(station.name);
    file.scanned.emplace_back();
    IntroduceCamera(file.camera, *frame);
    if (const std::optional<Event> event = FindStillEvent(file.log.at(0))) {
      const std::string stem = "snapshots/" + PlainName(fs::path(file.name).replace_extension());
      file.events.push_back({*event, {.snapshot = SaveSnapshot(stem, *frame, event->best_boxes)}});
    }
    reporting_.Run([&] { Report(input, file, std::nullopt, {}); });
    return true;
  }

  bool ScanVideo(VideoReader& reader, const Input& input, FileResult& file) {
    file.start = reader.info().start;
    const Time duration = reader.info().duration;
    const std::optional<Span> part = part_.Within(file.start);
    if (!part) return false;

    Video video{.file = &file, .media = {input, results_.labels, options_.clips, folder_}};
    const Span expected{.start = part->start,
                        .end = duration > Time{} ? std::min(duration, part->end) : Time{}};
    try {
      FrameSource source(reader, options_.camera.fps, *part);
      const int64_t decoded_before = results_.frames_decoded;
      const double decode_before_s = results_.decode_s;
      do {
        const std::optional<Frame> frame = source.Next();
        results_.frames_decoded = decoded_before + source.frames_decoded();
        results_.decode_s = decode_before_s + source.decode_s();
        if (!frame) break;
        Look(video, *frame);
        reporting_.Run([&] {
          FindEvents(video);
          Report(input, file, frame->time, expected);
        });
        publishing_.Run([&] {
          FindEvents(video);
          video.media.Update(file);
          Publish();
        });
      } while (!Stopped());
      if (video.station != nullptr && results_.state == ScanState::kRunning) EndClip(video);
    } catch (const OutputError&) {
      throw;
    } catch (const std::exception& error) {
      file.failure = error.what();
    }
    if (video.station == nullptr) {
      const bool whole = *part == Span{.end = Time::max()};
      if (whole && file.failure.empty()) file.failure = "none of its frames decodes";
      return !file.failure.empty();
    }
    CloseClip(video);
    // Clips can be slow to cut, and whoever stopped the scan may not wait for them.
    if (results_.state == ScanState::kInterrupted) Publish();
    video.media.Update(file);
    return true;
  }

  void Look(Video& video, const Frame& frame) {
    FileResult& file = *video.file;
    const Time gap =
        std::max(kShortestGap,
                 FromSeconds(kIntervalsPerGap / std::min(file.frame_rate, options_.camera.fps)));
    if (video.station == nullptr) {
      video.station = &site_.ForVideo(file.camera, frame);
      if (options_.camera_name.empty()) file.camera = video.station->name;
      IntroduceCamera(file.camera, frame);
      BeginClip(video, frame.time);
    } else if (frame.time - file.scanned.back().end > gap) {
      EndClip(video);
      CloseClip(video);
      BeginClip(video, frame.time);
    }
    Camera& camera = video.station->camera;
    const int64_t skipped_before = camera.frames_skipped();
    {
      const Stopwatch stopwatch(results_.gate_s);
      camera.Look(frame);
    }
    Settle(*video.station);
    ++results_.frames_analysed;
    results_.audit.skipped += camera.frames_skipped() - skipped_before;
    file.scanned.back().end = frame.time;
  }

  static void BeginClip(Video& video, Time time) {
    video.station->camera.BeginClip(video.file->name);
    video.file->scanned.push_back({.start = time, .end = time});
  }

  void EndClip(Video& video) {
    video.station->camera.EndClip();
    Settle(*video.station);
  }

  // Brings the file's log and events up to date with the hub's. Returns the last clip's scenery.
  std::vector<Scenery> FindEvents(Video& video) {
    FileResult& file = *video.file;
    const std::vector<Observation> news = site_.hub().TakeLog(video.station->name);
    results_.audit.Add(news);
    file.log.insert(file.log.end(), news.begin(), news.end());
    const auto clip =
        std::ranges::lower_bound(file.log, file.scanned.back().start, {}, &Observation::time);
    VideoEvents found = FindVideoEvents({clip, file.log.end()});
    file.events.resize(video.finished_events);
    for (Event& event : found.events) file.events.push_back({std::move(event)});
    return std::move(found.scenery);
  }

  void CloseClip(Video& video) {
    FileResult& file = *video.file;
    CameraResult& camera = *std::ranges::find(results_.cameras, file.camera, &CameraResult::name);
    for (const Scenery& thing : FindEvents(video)) ListOnce(thing, camera.scenery);
    for (ReportedEvent& event : file.events) event.open = false;
    video.finished_events = file.events.size();
  }

  void Settle(Site::Station& station) {
    site_.Settle(station);
    if (const auto failure = site_.hub().TakeFailure(station.name))
      throw std::runtime_error(*failure);
  }

  void IntroduceCamera(const std::string& name, const Frame& frame) {
    if (std::ranges::find(results_.cameras, name, &CameraResult::name) != results_.cameras.end())
      return;
    results_.cameras.push_back(
        {.name = name, .view = SaveSnapshot("views/" + PlainName(name), frame, {})});
  }

  std::string SaveSnapshot(const std::string& stem, const Frame& frame,
                           std::span<const Detection> boxes) {
    const std::string jpeg = MakeSnapshot(frame, boxes, results_.labels);
    try {
      std::string name = folder_.Reserve(stem, "jpg");
      WriteFile(folder_.path() / name, jpeg);
      return name;
    } catch (const std::system_error& error) {
      throw OutputError(error.what());
    }
  }

  static Time FootageOf(const FileResult& file) {
    Time footage{};
    for (const Span& span : file.scanned) footage += span.Length();
    return footage;
  }

  void Report(const Input& input, const FileResult& file, std::optional<Time> position,
              Span expected) {
    double share_of_file = position ? 0 : 1;
    if (position && expected.Length() > Time{}) {
      share_of_file =
          std::min(1.0, Seconds(*position - expected.start) / Seconds(expected.Length()));
    }
    progress_.file = file.name;
    progress_.file_count = results_.files_listed;
    progress_.position = position;
    progress_.duration = expected.end;
    progress_.share_done = (bytes_done_ + share_of_file * static_cast<double>(input.bytes)) /
                           std::max(total_bytes_, 1.0);
    progress_.footage_done = footage_done_ + FootageOf(file);
    progress_.events = events_done_ + std::ranges::count(file.events, false, &Event::possible);
    progress_.teacher_calls = site_.hub().costs().frames_taught;
    listener_.OnProgress(progress_);
  }

  void Publish() {
    const HubCosts& costs = site_.hub().costs();
    results_.frames_taught = costs.frames_taught;
    results_.gates_trained = costs.gates_trained;
    results_.teacher_s = costs.teacher_s;
    results_.training_s = costs.training_s;
    results_.wall_s = std::chrono::duration<double>(Throttle::Clock::now() - started_).count();
    std::map<std::string, std::vector<Event*>> stills_by_camera;
    for (FileResult& file : results_.files) {
      if (file.is_picture && !file.events.empty())
        stills_by_camera[file.camera].push_back(file.events.data());
    }
    for (const auto& [camera, stills] : stills_by_camera) FlagRepeats(stills);
    try {
      folder_.Publish(results_);
    } catch (const std::system_error& error) {
      throw OutputError(error.what());
    }
  }

  Throttle::Clock::time_point started_ = Throttle::Clock::now();
  const ScanOptions& options_;
  ScanListener& listener_;
  Part part_;
  Inputs inputs_;
  std::unique_ptr<Teacher> teacher_;
  Wanted wanted_;
  OutputFolder folder_;
  Site site_;
  ScanResults results_;

  Throttle reporting_{kProgressInterval};
  Throttle publishing_{kPublishInterval};
  ScanProgress progress_;
  double total_bytes_ = 0;
  double bytes_done_ = 0;
  Time footage_done_{};
  int64_t events_done_ = 0;
};

}  // namespace

ScanOutcome Scan(const ScanOptions& options, ScanListener& listener) {
  options.camera.Validate();
  Inputs inputs = FindInputs(options.paths);
  if (inputs.files.empty()) {
    throw std::invalid_argument(
        fmt::format("there is no video or picture in {}", inputs.root.string()));
  }
  // A mistyped name should not cost a download, or leave a folder of results behind.
  if (std::ranges::none_of(inputs.files,
                           [](const Input& input) { return input.failure.empty(); })) {
    std::vector<std::string> causes;
    for (const Input& input : inputs.files)
      causes.push_back(input.path.string() + ": " + input.failure);
    throw std::invalid_argument(fmt::format("{}", fmt::join(causes, "\n")));
  }
  KeepFreedMemory();
  return Scanner(options, std::move(inputs), listener).Run();
}

}  // namespace eyelid
