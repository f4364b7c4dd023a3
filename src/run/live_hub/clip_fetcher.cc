#include "run/live_hub/clip_fetcher.h"

#include <fmt/format.h>

#include <utility>

namespace eyelid::run {
namespace {

constexpr size_t kMaxBestFrames = 32;
// Five minutes of video from a 4K camera fit within this limit.
constexpr uintmax_t kMaxClipBytes = 1 << 30;

}  // namespace

void ClipFetcher::SetBestFrame(int64_t event, Time time, std::vector<vision::Detection> boxes,
                               int picture_width) {
  best_frames_[event] = {
      .best_time = time, .best_boxes = std::move(boxes), .picture_width = picture_width};
  if (best_frames_.size() > kMaxBestFrames) best_frames_.erase(best_frames_.begin());
}

void ClipFetcher::Begin() {
  const int64_t id = queue_.extract(queue_.begin()).value();
  const std::optional<LiveEvent> event = event_store_.Event(id);
  if (!event) return;
  const std::optional<TimeSpan> span = event->ClipWanted();
  if (!span) return;
  job_ = {.clip = best_frames_.contains(id) ? best_frames_[id] : RawClip(),
          .request = {.span = *span, .first = true},
          .event_start = event->span.start};
  job_->clip.event = id;
  job_->clip.until = span->end;
  request_timer_.Expire();
}

std::optional<SegmentRequest> ClipFetcher::Request(Time now) {
  while (!job_ && !queue_.empty() && media_store_.CanTakeClip()) Begin();
  return job_ && request_timer_.Due(now) ? std::optional(job_->request) : std::nullopt;
}

bool ClipFetcher::Append(Job& job, const video::Segment& segment) {
  if (!job.writer || job.writer->format() != segment.format) {
    // A file holds only one format, so the clip uses the format in which the event begins.
    if (job.writer && job.request.span.start > job.event_start) return false;
    job.writer.reset();
    job.clip.file = std::make_shared<AtomicFile>(media_store_.folder() / "clips" /
                                                 fmt::format("{}-{}", job.clip.event, ++files_));
    job.writer = std::make_unique<video::SegmentWriter>(job.clip.file->path(), segment.format);
  }
  job.writer->Write(segment, job.clip.until);
  const Time next = segment.Span().end + Time(1);
  const bool advanced = std::exchange(job.request.first, false) || next > job.request.span.start;
  job.request.span.start = next;
  return advanced && next < job.clip.until &&
         std::filesystem::file_size(job.clip.file->path()) < kMaxClipBytes;
}

void ClipFetcher::OnSegment(const SegmentResponse& response) {
  if (!job_ || response.from != job_->request.span.start) return;
  Job& job = *job_;
  request_timer_.Expire();
  try {
    if (response.segment && Append(job, *response.segment)) return;
    const std::optional<TimeSpan> span = job.writer ? job.writer->Finish() : std::nullopt;
    if (span && span->end > job.event_start) {
      job.clip.span = *span;
      media_store_.Transcode(job.clip);
    } else {
      media_store_.GiveUpClip(job.clip.event, job.clip.until);
    }
  } catch (const std::runtime_error&) {
    if (media_store_.HasRoom()) {
      media_store_.GiveUpClip(job.clip.event, job.clip.until);
    } else {
      Retry(job.clip.event);
    }
  }
  job_.reset();
}

// Without a limit on retries, a clip larger than the free space would be fetched without end.
void ClipFetcher::Retry(int64_t event) {
  if (std::exchange(retried_, event) != event) Enqueue(event);
}

}  // namespace eyelid::run
