#include "scan/scan.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>

#include "scan/part.h"
#include "scan/picture_scan.h"
#include "scan/throttle.h"
#include "scan/video_scan.h"

namespace eyelid {
namespace {

constexpr Time kProgressInterval = 250ms;
constexpr Time kPublishInterval = 5s;
constexpr Time kSaveInterval = 30s;  // The most learning that a kill can lose.

bool SawFaultyGate(const FileResult& file) {
  return std::ranges::any_of(file.log, [](const Observation& observation) {
    return observation.IsMiss() || observation.doubt == Doubt::kMissed;
  });
}

// Works through the files, camera by camera, and says how far it has got.
class Scanner {
 public:
  Scanner(const ScanOptions& options, const Inputs& inputs, Teacher& teacher,
          ScanListener& listener)
      : listener_(listener),
        part_(options.from, options.to),
        inputs_(inputs),
        scan_(options, inputs, teacher),
        done_{.file_count = std::ssize(inputs.files)} {
    for (const Input& input : inputs.files) total_bytes_ += static_cast<double>(input.bytes);
  }

  ScanOutcome Run() {
    publishing_.Run([&] { scan_.Publish(); });
    saving_.Run([] {});
    listener_.OnStart(scan_.results, scan_.folder.path());
    for (auto first = inputs_.files.begin(); first != inputs_.files.end() && !Stopped();) {
      const auto end = std::find_if(first, inputs_.files.end(), [&](const Input& input) {
        return input.camera != first->camera;
      });
      ScanCamera({first, end});
      first = end;
    }
    if (scan_.results.state == ScanState::kRunning) scan_.results.state = ScanState::kFinished;
    scan_.Publish();
    return {.results = std::move(scan_.results), .folder = scan_.folder.path()};
  }

 private:
  struct Video {
    const Input* input = nullptr;
    FileResult* file = nullptr;
    Site::Station* station = nullptr;
  };
  // What has been scanned of the present camera.
  struct Footage {
    PictureScan pictures;
    std::vector<Video> videos;
  };

  bool Stopped() {
    if (listener_.ShouldStop()) scan_.results.state = ScanState::kInterrupted;
    return scan_.results.state == ScanState::kInterrupted;
  }

  void ScanCamera(std::span<const Input> inputs) {
    Footage footage{.pictures = PictureScan(scan_)};
    for (const Input& input : inputs) {
      if (!Stopped()) ScanFile(input, footage);
    }
    if (scan_.options.Learns() && !Stopped()) SecondPass(footage);
    if (Stopped()) scan_.Publish();  // Whoever stopped the scan may not wait for the saving.
    scan_.site.Save(true);
  }

  void ScanFile(const Input& input, Footage& footage) {
    FileResult& file = scan_.results.files.emplace_back(
        FileResult{.name = input.name, .camera = input.camera, .failure = input.failure});
    try {
      if (file.failure.empty()) Read(input, file, footage);
    } catch (const OutputError&) {
      throw;
    } catch (const std::exception& error) {
      file.failure = error.what();
    }
    done_ = ProgressWith(input, file, 1);
    reporting_.Run([&] { listener_.OnProgress(done_); });
    if (file.failure.empty() && file.scanned.empty()) {
      scan_.results.files.pop_back();  // None of it is between --from and --to.
    } else {
      listener_.OnFileDone(file);
    }
    publishing_.Run([&] { scan_.Publish(); });
    saving_.Run([&] { scan_.site.Save(false); });
  }

  void Read(const Input& input, FileResult& file, Footage& footage) {
    VideoReader reader(input.path);
    file.is_picture = reader.info().is_picture;
    file.frame_rate = reader.info().frame_rate;
    if (file.is_picture) {
      ScanPicture(reader, input, file, footage.pictures);
    } else if (Site::Station* station = ScanVideo(reader, input, file)) {
      footage.videos.push_back({&input, &file, station});
      footage.pictures.NoteClip(done_.file_number, file);
    }
    if (file.failure.empty())
      std::ranges::copy(reader.Warnings(), std::back_inserter(file.warnings));
  }

  void ScanPicture(VideoReader& reader, const Input& input, FileResult& file,
                   PictureScan& pictures) {
    const std::optional<Frame> frame = [&] {
      const Stopwatch stopwatch(scan_.results.decode_s);
      return reader.Next();
    }();
    if (!frame) throw std::runtime_error("the picture does not decode, or is over 210 megapixels");
    file.start = reader.info().start;
    if (part_.by_clock()) {
      const std::optional<Span> part = part_.Within(file.start);
      if (!part || part->start > Time{}) return;
    }
    ++scan_.results.frames_decoded;
    pictures.Look(input, done_.file_number, *frame, file);
  }

  // Returns its station, or null if none of it was scanned.
  Site::Station* ScanVideo(VideoReader& reader, const Input& input, FileResult& file) {
    file.start = reader.info().start;
    const std::optional<Span> part = part_.Within(file.start);
    if (!part) return nullptr;
    const Time end = std::min(reader.info().duration, part->end);

    VideoScan video(scan_, input, file);
    video.Run(reader, *part, [&](Time position) {
      reporting_.Run([&] {
        video.UpdateEvents();
        const double share =
            end > part->start ? Seconds(position - part->start) / Seconds(end - part->start) : 0;
        ScanProgress progress = ProgressWith(input, file, std::min(share, 1.0));
        progress.position = position;
        progress.duration = end;
        listener_.OnProgress(progress);
      });
      publishing_.Run([&] {
        video.UpdateEvents();
        video.UpdateMedia();
        scan_.Publish();
      });
      saving_.Run([&] { scan_.site.Save(false); });
      return !Stopped();
    });
    if (file.scanned.empty() && file.failure.empty() && reader.frames_decoded() == 0) {
      file.failure = "none of its frames decodes";
    }
    // Clips can be slow to cut, and whoever stopped the scan may not wait for them.
    if (scan_.results.state == ScanState::kInterrupted) scan_.Publish();
    video.UpdateMedia();
    return video.station();
  }

  // Goes over what a gate skipped up to the file of its last miss, and to the end of the training
  // phase that followed.
  void SecondPass(Footage& footage) {
    ScanResults& results = scan_.results;
    const int64_t calls_before = scan_.site.hub().costs().frames_taught;
    const int64_t events_before = results.CountEvents();
    results.in_second_pass = true;
    std::map<Site::Station*, const Video*> last_faulty;
    for (const Video& video : footage.videos) {
      if (SawFaultyGate(*video.file)) last_faulty[video.station] = &video;
    }
    for (const Video& video : footage.videos) {
      const auto last = last_faulty.find(video.station);
      if (last != last_faulty.end() && &video <= last->second && video.file->failure.empty() &&
          !Stopped())
        Review(video);
    }
    if (!Stopped())
      footage.pictures.SecondPass(
          [&](const Input& input) { return InSecondPass(input, std::nullopt); });
    results.second_pass_calls += scan_.site.hub().costs().frames_taught - calls_before;
    results.second_pass_events += std::max<int64_t>(0, results.CountEvents() - events_before);
    done_.events = results.CountEvents();
    results.in_second_pass = results.state == ScanState::kInterrupted;
  }

  // The first pass's results stand until the second is complete.
  void Review(const Video& video) {
    FileResult& first = *video.file;
    FileResult second = first;
    second.scanned.clear();
    second.log.clear();
    second.events.clear();
    try {
      scan_.site.Mend(*video.station);
      VideoReader reader(video.input->path);
      VideoScan review(scan_, *video.input, second, {&first, video.station});
      review.Run(reader, part_.Within(first.start).value(),
                 [&](Time position) { return InSecondPass(*video.input, position); });
      if (!second.failure.empty()) throw std::runtime_error(second.failure);
      if (scan_.results.state == ScanState::kInterrupted) return;
      if (second.scanned != first.scanned) throw std::runtime_error("it changed during the scan");
      review.UpdateMedia();
      first = std::move(second);
      ++scan_.results.second_pass_files;
    } catch (const OutputError&) {
      throw;
    } catch (const std::exception& error) {
      first.warnings.push_back(fmt::format("its second pass failed: {}", error.what()));
    }
  }

  bool InSecondPass(const Input& input, std::optional<Time> position) {
    reporting_.Run([&] {
      ScanProgress progress = done_;
      progress.file = input.name;
      progress.position = position;
      progress.second_pass = true;
      listener_.OnProgress(progress);
    });
    publishing_.Run([&] { scan_.Publish(); });
    return !Stopped();
  }

  // The files that are done, and a share of this one.
  [[nodiscard]] ScanProgress ProgressWith(const Input& input, const FileResult& file,
                                          double share) const {
    ScanProgress progress = done_;
    progress.file = input.name;
    ++progress.file_number;
    progress.share_done += share * static_cast<double>(input.bytes) / std::max(total_bytes_, 1.0);
    progress.footage_done += file.Footage();
    progress.events += std::ranges::count(file.events, false, &Event::possible);
    return progress;
  }

  ScanListener& listener_;
  Part part_;
  const Inputs& inputs_;
  ScanContext scan_;
  Throttle reporting_{kProgressInterval};
  Throttle publishing_{kPublishInterval};
  Throttle saving_{kSaveInterval};
  ScanProgress done_;
  double total_bytes_ = 0;
};

}  // namespace

Inputs InputsFor(const ScanOptions& options) {
  options.Validate();
  Inputs inputs = FindInputs(options.PathsToScan(), [&](const std::filesystem::path& file) {
    return options.NameOfCamera(file);
  });
  if (inputs.files.empty()) {
    throw std::invalid_argument(
        fmt::format("there is no video or picture in {}", inputs.root.string()));
  }
  // A mistyped name should not cost a download, or leave a folder of results behind.
  if (std::ranges::none_of(inputs.files,
                           [](const Input& input) { return input.failure.empty(); })) {
    std::vector<std::string> causes;
    causes.reserve(inputs.files.size());
    for (const Input& input : inputs.files)
      causes.push_back(input.path.string() + ": " + input.failure);
    throw std::invalid_argument(fmt::format("{}", fmt::join(causes, "\n")));
  }
  return inputs;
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

ScanOutcome Scan(const ScanOptions& options, const Inputs& inputs, Teacher& teacher,
                 ScanListener& listener) {
  return Scanner(options, inputs, teacher, listener).Run();
}

ScanOutcome Scan(const ScanOptions& options, ScanListener& listener) {
  const Inputs inputs = InputsFor(options);
  return Scan(options, inputs, *TeacherFor(options, inputs, listener), listener);
}

}  // namespace eyelid
