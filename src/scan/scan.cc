#include "scan/scan.h"

#include <fmt/ranges.h>
#include <malloc.h>

#include <algorithm>
#include <stdexcept>

#include "events/still_events.h"
#include "scan/part.h"
#include "scan/throttle.h"
#include "scan/video_scan.h"

namespace eyelid {
namespace {

constexpr Time kProgressInterval = 250ms;
constexpr Time kPublishInterval = 5s;

// By default glibc returns each large tensor to the system and maps it again, which takes a
// quarter of the time in training.
void KeepFreedMemory() {
  constexpr int kLargestMmapThreshold = 32 << 20;
  constexpr int kTrimThreshold = 256 << 20;
  mallopt(M_MMAP_THRESHOLD, kLargestMmapThreshold);
  mallopt(M_TRIM_THRESHOLD, kTrimThreshold);
}

// Works through the files, and says how far it has got.
class Scanner {
 public:
  Scanner(const ScanOptions& options, Inputs inputs, ScanListener& listener)
      : listener_(listener),
        part_(options.from, options.to),
        inputs_(std::move(inputs)),
        scan_(options, inputs_, listener),
        done_{.file_count = std::ssize(inputs_.files)} {
    for (const Input& input : inputs_.files) total_bytes_ += static_cast<double>(input.bytes);
  }

  ScanOutcome Run() {
    publishing_.Run([&] { scan_.Publish(); });
    listener_.OnStart(scan_.results, scan_.folder.path());
    for (const Input& input : inputs_.files) {
      if (Stopped()) break;
      ScanFile(input);
    }
    if (scan_.results.state == ScanState::kRunning) scan_.results.state = ScanState::kFinished;
    scan_.Publish();
    return {.results = std::move(scan_.results), .folder = scan_.folder.path()};
  }

 private:
  bool Stopped() {
    if (listener_.ShouldStop()) scan_.results.state = ScanState::kInterrupted;
    return scan_.results.state == ScanState::kInterrupted;
  }

  void ScanFile(const Input& input) {
    const std::string& named = scan_.options.camera_name;
    FileResult& file =
        scan_.results.files.emplace_back(FileResult{.name = input.name,
                                                    .camera = named.empty() ? input.camera : named,
                                                    .failure = input.failure});
    try {
      if (file.failure.empty()) Read(input, file);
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
  }

  void Read(const Input& input, FileResult& file) {
    VideoReader reader(input.path);
    file.is_picture = reader.info().is_picture;
    file.frame_rate = reader.info().frame_rate;
    if (file.is_picture) {
      ScanPicture(reader, file);
    } else {
      ScanVideo(reader, input, file);
    }
    if (file.failure.empty())
      std::ranges::copy(reader.Warnings(), std::back_inserter(file.warnings));
  }

  void ScanPicture(VideoReader& reader, FileResult& file) {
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
    Site::Station& station = scan_.site.ForPicture(file.camera);
    station.camera.LookAtStill(file.name, *frame);
    scan_.site.Settle(station);
    ++scan_.results.frames_analysed;
    file.log = scan_.site.hub().TakeLog(station.name);
    file.scanned.emplace_back();
    scan_.IntroduceCamera(file.camera, *frame);
    if (const std::optional<Event> event = FindStillEvent(file.log.at(0))) {
      const std::string stem =
          "snapshots/" + PlainName(std::filesystem::path(file.name).replace_extension());
      file.events.push_back(
          {*event, {.snapshot = scan_.SaveSnapshot(stem, *frame, event->best_boxes)}});
    }
  }

  void ScanVideo(VideoReader& reader, const Input& input, FileResult& file) {
    file.start = reader.info().start;
    const std::optional<Span> part = part_.Within(file.start);
    if (!part) return;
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
      return !Stopped();
    });
    if (file.scanned.empty() && file.failure.empty() && reader.frames_decoded() == 0) {
      file.failure = "none of its frames decodes";
    }
    // Clips can be slow to cut, and whoever stopped the scan may not wait for them.
    if (scan_.results.state == ScanState::kInterrupted) scan_.Publish();
    video.UpdateMedia();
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
  Inputs inputs_;
  ScanContext scan_;
  Throttle reporting_{kProgressInterval};
  Throttle publishing_{kPublishInterval};
  ScanProgress done_;
  double total_bytes_ = 0;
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
    causes.reserve(inputs.files.size());
    for (const Input& input : inputs.files)
      causes.push_back(input.path.string() + ": " + input.failure);
    throw std::invalid_argument(fmt::format("{}", fmt::join(causes, "\n")));
  }
  KeepFreedMemory();
  return Scanner(options, std::move(inputs), listener).Run();
}

}  // namespace eyelid
