#include "run/scan/video_scan.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/lists.h"
#include "run/scan/segment_boundaries.h"

namespace eyelid::run {
namespace {

// A scan is best resumed where the view has been quiet and stays so, since the first frame becomes
// the background.
constexpr Time kQuietAfterResumePoint = 5s;
// A view that is never quiet must still be resumable, and fit in memory.
constexpr Time kMaxResumePointGap = 300s;
constexpr Time kMaxGroupLength = 3600s;
// A scan resumes this long after its resume point, which clears the rounding of the timestamp, and
// so that frame's sampling tick.
constexpr Time kJustAfter{3};
constexpr std::string_view kAbandoned = "its second pass failed: ";

struct PrefetchedFrame {
  video::Frame frame;
  std::optional<Time> next_time;
  std::optional<std::vector<vision::Detection>> response;
};

storage::FileRecord TruncateToResumePoint(storage::FileRecord entry) {
  const storage::ResumePoint resume_point = entry.resume_point.value();
  storage::FileResult& file = entry.file;
  std::erase_if(file.log, [&](const pipeline::Observation& observation) {
    return observation.time > resume_point.time;
  });
  std::erase_if(file.scanned,
                [&](const TimeSpan& stretch) { return stretch.start > resume_point.time; });
  file.scanned.at(file.scanned.size() - 1).end = resume_point.time;
  file.counts = resume_point.counts;
  file.failure.clear();
  file.warnings.clear();
  return entry;
}

}  // namespace

bool VideoScan::WasAbandoned(const storage::FileResult& file) {
  return std::ranges::any_of(
      file.warnings, [](const std::string& warning) { return warning.starts_with(kAbandoned); });
}

// Returns whether a completed video must now be analysed together with the one before it, as when
// that segment arrived late or had failed.
bool VideoScan::NowFollows(size_t file, const storage::FileRecord& next) {
  if (job_.inputs[videos_.back()].series != job_.inputs[file].series ||
      entry().key.view != next.key.view)
    return false;
  const std::optional<Time> start = StartAfter(entry(), next, next.file.scanned.at(0).start);
  return start && (!next.boundary.continues || !group_.value().QuietAt(*start));
}

bool VideoScan::Skip(size_t file, const storage::FileRecord& entry) {
  // The previous segment has changed, and the events of the two are found together.
  if (group_ && (entry.boundary.joined || NowFollows(file, entry))) return false;
  Finish();
  videos_.push_back(file);
  return true;
}

// Restores from the scan store the segments that precede `next` in its group, which are the last of
// the first `videos_before` videos. Returns false if one is missing or incomplete.
bool VideoScan::RestoreGroup(size_t videos_before, const storage::SegmentBoundary& next) {
  std::deque<SegmentGroup::Segment> chain;
  for (storage::SegmentBoundary after = next; after.joined; after = chain.front().entry.boundary) {
    if (chain.size() == videos_before) return false;
    const size_t file = videos_[videos_before - chain.size() - 1];
    std::optional<storage::FileRecord> entry = job_.Load(file);
    if (!entry || !entry->key.complete || !WasNextTo(entry->boundary, after)) return false;
    chain.push_front({file, std::move(*entry)});
  }
  const storage::SegmentBoundary& first = chain.empty() ? next : chain[0].entry.boundary;
  group_.emplace(job_, first.checkpoint, first.start);
  for (SegmentGroup::Segment& segment : chain)
    group_->Append(segment.file, std::move(segment.entry));
  return true;
}

bool VideoScan::Resume(size_t file, const storage::FileRecord& earlier) {
  if (second_pass_ || !earlier.resume_point || earlier.key.complete ||
      (group_ && earlier.boundary.joined))
    return false;
  Finish();
  if (!RestoreGroup(videos_.size(), earlier.boundary)) return false;
  group_.value().Append(file, TruncateToResumePoint(earlier));
  last_resume_point_ = earlier.boundary.start + earlier.resume_point->time;
  return true;
}

// If the file continues a recording, returns where it begins on that recording's time line.
std::optional<Time> VideoScan::ContinuationStart(size_t file, const storage::FileRecord& next,
                                                 const CameraViews::ViewState& view_state,
                                                 const video::Frame& first) {
  if (videos_.empty() || job_.inputs[videos_.back()].series != job_.inputs[file].series)
    return std::nullopt;
  if (group_) {
    Image view = vision::BlankThumbnail();
    video::Scaler().Scale(first, view);
    const bool same_view = view_state_ == &view_state && CameraViews::Recognises(view_state, view);
    return same_view ? StartAfter(entry(), next, first.time) : std::nullopt;
  }
  std::optional<storage::FileRecord> before = job_.Load(videos_.back());
  if (!before || !before->key.complete || before->key.view != next.key.view) return std::nullopt;
  const std::optional<Time> start = StartAfter(*before, next, first.time);
  if (!start || !RestoreGroup(videos_.size() - 1, before->boundary)) return std::nullopt;
  group_.value().Append(videos_.back(), std::move(*before));
  return start;
}

void VideoScan::Begin(size_t file, const storage::FileRecord& earlier, const video::MediaInfo& info,
                      const video::Frame& first) {
  storage::FileRecord next{
      .key = earlier.key,
      .file = {.name = earlier.key.name, .frame_rate = info.frame_rate, .start = info.start},
      .boundary = {.first_stamp = info.first_stamp}};
  next.key.complete = next.key.settled = false;
  // The earlier run's responses are reused, so the results count as that release's.
  if (!earlier.file.log.empty()) next.file.release = earlier.file.release;
  CameraViews::ViewState& view_state =
      job_.ViewFor(file, vision::Medium::kVideo, first, next, second_pass_);
  std::optional<Time> start =
      earlier.boundary.continues ? std::optional(earlier.boundary.start) : std::nullopt;
  if (!second_pass_) start = ContinuationStart(file, next, view_state, first);
  if (!start || (second_pass_ && group_ && !WasNextTo(entry().boundary, earlier.boundary)))
    Finish();
  view_state_ = &view_state;
  next.boundary.continues = start.has_value();
  next.boundary.start = start.value_or(Time{});
  last_resume_point_ = group_ ? last_resume_point_ : next.boundary.start;

  pipeline::Checkpoint checkpoint =
      second_pass_ ? earlier.boundary.checkpoint : pipeline::Checkpoint();
  if (group_) {
    const bool may_end = !second_pass_ || !earlier.boundary.joined;
    const bool long_enough =
        next.boundary.start - group_->segments()[0].entry.boundary.start > kMaxGroupLength;
    if (may_end && (group_->QuietAt(next.boundary.start) || long_enough)) {
      checkpoint = group_->MakeCheckpoint();
      CloseGroup(true);
      if (in_clip_) camera().DropBestFrame();
      last_resume_point_ = next.boundary.start;
    }
  }
  if (!group_) group_.emplace(job_, std::move(checkpoint), next.boundary.start);
  group_->Append(file, std::move(next));
  if (second_pass_) {
    group_->Adopt(earlier.file);
    if (!in_clip_) job_.views.RetrainOnMisses(view_state);
  } else {
    group_->AdoptIds(earlier.file);
    job_.Discard(earlier.file);
  }
}

// Frames that an earlier run sent to the teacher need not be sent again.
void VideoScan::ReuseResponses(const storage::FileRecord& earlier) {
  first_pass_ = earlier.file.log;
  for (pipeline::Observation& observation : first_pass_)
    pipeline::Shift(observation, entry().boundary.start);
  hub().ClearPrefetched();
  answered_until_ = earlier.file.log.empty() ? Time::min() : earlier.file.log.back().time;
  if (second_pass_) {
    hub().SetFirstPass(first_pass_);
    return;
  }
  for (const pipeline::Observation& observation : std::exchange(first_pass_, {}))
    hub().AddPrefetched(observation.time,
                        {observation.findings.begin(), observation.findings.end()});
}

// A second pass never skims, because skimming may be why the first pass missed something.
bool VideoScan::Skims() const {
  const ScanOptions& options = job_.scan.options;
  return options.skim && options.Learns() && !second_pass_ && !skimming_missed_;
}

VideoScan::FileSummary VideoScan::Scan(size_t file, const storage::FileRecord& earlier,
                                       video::VideoReader& reader) {
  // The second pass over the previous segment of the group has failed.
  if (second_pass_ && earlier.boundary.joined && !group_) return {};
  const video::MediaInfo info = reader.info();
  std::optional<TimeSpan> part = job_.scan.window.Within(info);
  const bool resumed = part && Resume(file, earlier);
  if (resumed) part->start = earlier.resume_point.value().time + kJustAfter;
  std::optional<video::FrameSource> source;
  std::optional<video::Frame> first;
  if (part) source.emplace(reader, job_.scan.options.camera.fps, *part, Skims());
  if (!resumed) {
    if (source) first = source->Next();
    if (!first) {
      source.reset();
      if (part && reader.frames_decoded() == 0)
        throw std::runtime_error("none of its frames decodes");
      storage::FileRecord outside{.key = earlier.key};  // It is all outside --from and --to.
      outside.key.complete = true;
      job_.Store(std::move(outside));
      return {};
    }
    Begin(file, earlier, info, *first);
    ReuseResponses(earlier);
  }
  first_new_ = first_new_.value_or(file);
  videos_.push_back(file);
  resume_candidate_.reset();
  last_interval_ = {};
  bool whole = false;
  try {
    if (resumed) first = source.value().Next();
    if (resumed && first) {
      view_state_ = &job_.ViewFor(file, vision::Medium::kVideo, *first, entry(), true);
      ReuseResponses(earlier);
    }
    whole = ProcessFrames(file, source.value(), first,
                          {part.value().start, std::min(info.duration, part.value().end)});
  } catch (const OutputError&) {
    throw;
  } catch (const std::exception& error) {
    entry().file.failure = error.what();
  }
  entry().boundary.length = source.value().reached() + FromSeconds(1 / info.frame_rate);
  job_.costs.decode_s += source.value().decode_s();
  if (!second_pass_) job_.costs.frames_decoded += source.value().frames_decoded();
  source.reset();
  group_.value().UpdateEvents();
  const FileSummary summary{
      entry().file.Footage(),
      std::ranges::count(entry().file.events, false, &pipeline::Event::possible),
      group_.value().EndsWithEvent()};
  for (const std::string& warning : reader.Warnings()) {
    if (entry().file.failure.empty()) AddOnce(warning, entry().file.warnings);
  }
  EndFile(earlier, whole);
  return summary;
}

// Returns whether it reached the end without being stopped.
bool VideoScan::ProcessFrames(size_t file, video::FrameSource& source,
                              std::optional<video::Frame> first, TimeSpan part) {
  ScanContext& scan = job_.scan;
  const Input& input = job_.inputs[file];
  const bool sends_all = scan.options.SendsAll(vision::Medium::kVideo);
  bool ended = !first;
  Prefetcher<PrefetchedFrame> frames(scan.pool, [&]() -> Prefetcher<PrefetchedFrame>::Task {
    try {
      std::optional<video::Frame> frame =
          first || ended ? std::exchange(first, std::nullopt) : source.Next();
      if (!frame) return nullptr;
      const bool ask = sends_all && frame->time > answered_until_;
      return [&, ask, own = std::move(*frame), next_time = source.NextTime()] {
        return PrefetchedFrame{own, next_time, ask ? scan.Prefetch(input, own) : std::nullopt};
      };
    } catch (const std::exception&) {
      ended = true;
      return [failure = std::current_exception()]() -> PrefetchedFrame {
        std::rethrow_exception(failure);
      };
    }
  });
  while (std::optional<PrefetchedFrame> prefetched = frames.Next()) {
    const Time time = prefetched->frame.time;
    if (prefetched->response)
      hub().AddPrefetched(entry().boundary.start + time, std::move(*prefetched->response));
    Process(prefetched->frame, prefetched->next_time);
    const storage::FileResult& result = entry().file;
    scan.meter.value().Update(
        {.input = &input,
         .share = part.end > part.start
                      ? std::min(1.0, Seconds(time - part.start) / Seconds(part.Length()))
                      : 0,
         .position = time,
         .duration = part.end,
         .footage = time - part.start,
         .events = std::ranges::count(result.events, false, &pipeline::Event::possible),
         .second_pass = second_pass_});
    if (!second_pass_) {
      UpdateResumePoint(time);
      cutting_.Run([&] { group_.value().UpdateMedia(); });
    }
    job_.CheckpointIfDue([&] {
      if (!second_pass_) Store();
    });
    if (!scan.Stopped()) continue;
    scan.Stop(second_pass_
                  ? "The scan was stopped during a second pass; any later camera was not looked at."
                  : fmt::format("The scan was stopped at {} in {}; what follows was not looked at.",
                                FormatOffset(time), input.name));
    return false;
  }
  return true;
}

// A file's stated frame rate is often wrong, so an interval is compared with those on either side
// of it.
bool VideoScan::FollowsGap(Time time, std::optional<Time> next_time) {
  const std::vector<TimeSpan>& scanned = entry().file.scanned;
  if (scanned.empty()) return false;
  const Time interval = time - scanned.back().end;
  const Time usual = std::max({last_interval_, next_time.value_or(time) - time,
                               FromSeconds(1 / job_.scan.options.camera.fps)});
  const bool gap = interval > video::MinGap(usual);
  last_interval_ = gap ? Time{} : interval;
  return gap;
}

void VideoScan::Process(video::Frame frame, std::optional<Time> next_time) {
  storage::FileResult& file = entry().file;
  const Time time = frame.time;
  if (FollowsGap(time, next_time)) {
    EndCameraClip();
    group_.value().EndClip();
    file.scanned.push_back({time, time});
  }
  if (!in_clip_) {
    BeginCameraClip();
  } else if (file.scanned.empty()) {
    camera().ContinueClip(file.name, last_frame_,
                          second_pass_ ? std::optional(std::span(first_pass_)) : std::nullopt);
  }
  if (file.scanned.empty()) file.scanned.push_back({time, time});
  last_frame_ = frame.time += entry().boundary.start;
  {
    const Stopwatch stopwatch(job_.costs.gate_s);
    if (!camera().ProcessFrame(frame)) ++job_.costs.frames_skimmed;
  }
  DrainResponses();
  skimming_missed_ = skimming_missed_ || !camera().trusts_skimming();
  file.scanned.back().end = time;
  if (second_pass_) return;
  ++file.counts.analysed;
  ++job_.costs.frames_analysed;
  ++view_state_->result.analysed;
}

void VideoScan::BeginCameraClip() {
  camera().BeginClip(entry().file.name,
                     second_pass_ ? std::optional(std::span(first_pass_)) : std::nullopt);
  job_.analyser.ResetTracker();
  in_clip_ = true;
}

void VideoScan::EndCameraClip() {
  if (!std::exchange(in_clip_, false)) return;
  camera().EndClip();
  DrainResponses();
}

void VideoScan::DrainResponses() {
  job_.views.Drain(*view_state_, entry().file.counts);
  for (pipeline::Observation& observation : hub().TakeLog())
    group_.value().Add(std::move(observation));
}

void VideoScan::UpdateResumePoint(Time time) {
  const Time now = entry().boundary.start + time;
  const storage::ResumePoint here{time, entry().file.counts};
  std::optional<storage::ResumePoint> resume_point;
  if (!group_.value().QuietAt(now)) {
    resume_candidate_.reset();
  } else if (!resume_candidate_ || time - resume_candidate_->time >= kQuietAfterResumePoint) {
    resume_point = std::exchange(resume_candidate_, here);
  }
  if (!resume_point && now - last_resume_point_ > kMaxResumePointGap) resume_point = here;
  if (!resume_point) return;
  entry().resume_point = resume_point;
  last_resume_point_ = now;
  for (SegmentGroup::Segment& segment : group_.value().segments())
    segment.entry.key.complete = &segment.entry != &entry();
}

void VideoScan::Store() {
  group_.value().UpdateEvents();
  for (const SegmentGroup::Segment& segment : group_.value().segments()) job_.Store(segment.entry);
}

void VideoScan::CloseGroup(bool complete) {
  SegmentGroup& group = group_.value();
  group.EndClip();
  if (!complete) {
    // The results are stored first: clips can be slow to cut, and a user who stopped the scan may
    // not wait for them.
    Store();
    job_.Checkpoint();
  }
  group.UpdateMedia();
  for (auto& [file, entry] : group.segments()) {
    if (complete) entry.key.complete = true;
    if (second_pass_) {
      entry.key.settled = true;
      const auto events = [](const storage::FileResult& result) {
        return std::ranges::count(result.events, false, &pipeline::Event::possible);
      };
      job_.costs.second_pass_events +=
          std::max<int64_t>(0, events(entry.file) - events(job_.Load(file).value().file));
      ++job_.costs.second_pass_files;
    } else if (first_new_ && file >= *first_new_) {
      job_.scan.meter.value().OnFileDone(entry.file);
    }
    job_.Store(std::move(entry));
  }
  group_.reset();
  first_new_.reset();
}

void VideoScan::EndFile(const storage::FileRecord& earlier, bool whole) {
  storage::FileResult& file = entry().file;
  if (second_pass_ && whole && file.scanned != earlier.file.scanned)
    file.failure = "it changed during the scan";
  if (second_pass_) {
    file.counts = earlier.file.counts;
    entry().resume_point = earlier.resume_point;
  }
  if (whole && file.failure.empty()) return;
  in_clip_ = false;
  if (!second_pass_) {
    CloseGroup(false);
  } else if (file.failure.empty()) {
    group_.reset();
  } else {
    Abandon(earlier, std::string(file.failure));
  }
}

void VideoScan::Abandon(storage::FileRecord first_pass_entry, const std::string& cause) {
  AddOnce(std::string(kAbandoned) + cause, first_pass_entry.file.warnings);
  first_pass_entry.key.settled = false;
  abandoned_ = true;
  job_.Store(std::move(first_pass_entry));
  group_.reset();
  in_clip_ = false;
}

void VideoScan::Finish() {
  if (!group_) return;
  try {
    if (in_clip_) job_.views.Open(*view_state_);
    EndCameraClip();
  } catch (const OutputError&) {
    throw;
  } catch (const std::exception& error) {
    if (second_pass_) {
      Abandon(job_.Load(videos_.back()).value(), error.what());
      return;
    }
    entry().file.failure = error.what();
  }
  CloseGroup(entry().file.failure.empty());
}

}  // namespace eyelid::run
