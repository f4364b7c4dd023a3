#include "run/scan/camera_scan.h"

#include <algorithm>

#include "run/scan/picture_scan.h"
#include "run/scan/video_scan.h"

namespace eyelid::run {
namespace {

bool SawFaultyGate(const storage::FileResult& file) {
  return VideoScan::WasAbandoned(file) ||
         std::ranges::any_of(file.log, [](const pipeline::Observation& observation) {
           return observation.IsMiss() ||
                  observation.fail_open == pipeline::FailOpenReason::kAuditMiss;
         });
}

// The result of the work that can be done on a file ahead of its turn.
struct OpenedFile {
  storage::FileRecord entry;
  std::string failure;
  std::unique_ptr<video::VideoReader> reader;
  std::optional<video::Frame> picture;  // Empty for a video, or outside --from and --to.
  std::optional<std::vector<vision::Detection>> response;
  double decode_s = 0;
};

class CameraScan {
 public:
  CameraScan(ScanContext& scan, const CameraFiles& camera) : scan_(scan), job_(scan, camera) {}

  void Run() {
    FirstPass();
    const int64_t calls_before = job_.views.costs().frames_taught;
    const bool reviewed = !scan_.options.Learns() || (!scan_.Stopped() && ReviewVideos());
    if (scan_.options.Learns() && !scan_.Stopped()) pictures_.SecondPass();
    job_.costs.second_pass_calls += job_.views.costs().frames_taught - calls_before;
    job_.Close();
    if (reviewed && !scan_.Stopped()) scan_.store.MarkSettled(job_.inputs[0].camera);
  }

 private:
  void FirstPass() {
    size_t ahead = 0;
    Prefetcher<OpenedFile> files(scan_.pool, [&]() -> Prefetcher<OpenedFile>::Task {
      if (ahead == job_.inputs.size()) return nullptr;
      return [this, file = ahead++] { return Open(file); };
    });
    for (size_t file = 0; file < job_.inputs.size() && !scan_.Stopped(); ++file) {
      OpenedFile opened = files.Next().value();
      if (!Skip(file, opened.entry)) ScanFile(file, opened);
      job_.CheckpointIfDue();
    }
    videos_.Finish();
  }

  // Any thread may call this.
  [[nodiscard]] OpenedFile Open(size_t file) const {
    OpenedFile opened{.failure = job_.inputs[file].failure};
    std::optional<storage::FileRecord> stored = job_.Stored(file);
    opened.entry = stored ? std::move(*stored) : storage::FileRecord{.key = job_.KeyFor(file)};
    if (opened.entry.key.complete || !opened.failure.empty()) return opened;
    try {
      opened.reader = std::make_unique<video::VideoReader>(job_.PathOf(file));
      if (opened.reader->info().is_picture) Decode(file, opened);
    } catch (const std::exception& error) {
      opened.failure = error.what();
    }
    return opened;
  }

  void Decode(size_t file, OpenedFile& opened) const {
    {
      const Stopwatch stopwatch(opened.decode_s);
      opened.picture = opened.reader->Next();
    }
    if (!opened.picture)
      throw std::runtime_error("the picture does not decode, or is over 210 megapixels");
    if (scan_.window.by_clock()) {
      const std::optional<TimeSpan> part = scan_.window.Within(opened.reader->info());
      if (!part || part->start > Time{}) opened.picture.reset();
    }
    if (opened.picture && scan_.options.SendsAll(vision::Medium::kPictures))
      opened.response = scan_.Prefetch(job_.inputs[file], *opened.picture);
  }

  bool Skip(size_t file, const storage::FileRecord& entry) {
    if (!entry.key.complete) return false;
    if (entry.file.is_picture) pictures_.Skip(file, entry);
    return entry.file.is_picture || entry.file.scanned.empty() || videos_.Skip(file, entry);
  }

  void ScanFile(size_t file, OpenedFile& opened) {
    storage::FileRecord& entry = opened.entry;
    ProgressMeter::Position position{.input = &job_.inputs[file], .share = 1};
    job_.costs.decode_s += opened.decode_s;
    try {
      if (opened.failure.empty() && !opened.reader)
        opened.reader = std::make_unique<video::VideoReader>(job_.PathOf(file));
      if (opened.reader && opened.reader->info().is_picture) BeginPicture(*opened.reader, entry);
      if (!opened.failure.empty()) throw std::runtime_error(opened.failure);
      if (entry.file.is_picture) {
        ScanPicture(file, opened);
        position.events = entry.file.HasEvent() ? 1 : 0;
      } else {
        const VideoScan::FileSummary summary = videos_.Scan(file, entry, *opened.reader);
        if (summary.has_event) pictures_.OnClipWithEvent(file, opened.reader->info().start);
        position.footage = summary.footage;
        position.events = summary.events;
      }
    } catch (const OutputError&) {
      throw;
    } catch (const std::exception& error) {
      entry.file.name = entry.key.name;
      entry.file.failure = error.what();
      entry.key.complete = false;
      scan_.meter.value().OnFileDone(entry.file);
      job_.Store(std::move(entry));
    }
    scan_.meter.value().OnFileRead(position);
  }

  void BeginPicture(const video::VideoReader& reader, storage::FileRecord& entry) {
    job_.Discard(entry.file);
    entry.file = {.name = entry.key.name, .is_picture = true, .start = reader.info().start};
    entry.key.settled = false;
  }

  void ScanPicture(size_t file, OpenedFile& opened) {
    storage::FileRecord& entry = opened.entry;
    if (opened.picture) {
      ++job_.costs.frames_decoded;
      pictures_.Process(file, *opened.picture, std::move(opened.response), entry);
      entry.file.warnings = opened.reader->Warnings();
      scan_.meter.value().OnFileDone(entry.file);
    }
    entry.key.complete = true;
    job_.Store(entry);
  }

  // Returns the videos for the second pass: for each view, those up to the file of its gate's last
  // miss, and on to the end of the training phase that followed. Segment groups are taken whole.
  std::vector<size_t> VideosToReview() {
    struct Video {
      size_t file;
      int view;
      bool pending;
      bool joined;
    };
    std::vector<Video> videos;
    std::map<int, size_t> last_faulty;
    for (const size_t file : videos_.videos()) {
      const storage::FileRecord entry = job_.Load(file).value();
      if (!entry.key.settled && SawFaultyGate(entry.file)) last_faulty[entry.key.view] = file;
      if (entry.key.complete)
        videos.push_back({file, entry.key.view, !entry.key.settled, entry.boundary.joined});
    }
    std::vector<size_t> chosen;
    for (auto first = videos.begin(); first != videos.end();) {
      const std::span group(first,
                            std::ranges::find(first + 1, videos.end(), false, &Video::joined));
      const bool pending = std::ranges::any_of(group, [&](const Video& video) {
        return video.pending && last_faulty.contains(video.view) &&
               video.file <= last_faulty[video.view];
      });
      if (pending) std::ranges::transform(group, std::back_inserter(chosen), &Video::file);
      first += std::ssize(group);
    }
    return chosen;
  }

  // Runs the second pass over the videos. Returns whether it covered all that needed it.
  bool ReviewVideos() {
    VideoScan review(job_, true);
    for (const size_t file : VideosToReview()) {
      if (scan_.Stopped()) return false;
      const storage::FileRecord entry = job_.Load(file).value();
      try {
        video::VideoReader reader(job_.PathOf(file));
        review.Scan(file, entry, reader);
      } catch (const OutputError&) {
        throw;
      } catch (const std::exception& error) {
        review.Abandon(entry, error.what());
      }
    }
    review.Finish();
    if (review.abandoned_any())
      scan_.ReportUnfinished(
          "A gate missed something, and its second pass failed, so visits may be lacking.");
    return !review.abandoned_any();
  }

  ScanContext& scan_;
  CameraJob job_;
  PictureScan pictures_{job_};
  VideoScan videos_{job_, false};
};

}  // namespace

void ScanCamera(ScanContext& scan, const CameraFiles& camera) { CameraScan(scan, camera).Run(); }

}  // namespace eyelid::run
