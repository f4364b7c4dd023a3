#include "run/live_hub/clip_fetcher.h"

#include <fmt/format.h>

#include <utility>

namespace eyelid::run {
namespace {

// Five minutes of video from a 4K camera fit within this limit.
constexpr uintmax_t kMaxClipBytes = 1 << 30;

}  // namespace

void ClipFetcher::Begin() {
  const int64_t id = queue_.extract(queue_.begin()).value();
  const std::optional<pipeline::Event> event = store_.Event(id);
  if (!event) return;
  const std::optional<TimeSpan> span = storage::ClipWanted(*event);
  if (!span) return;
  job_ = {.clip = {.event = *event, .until = span->end}, .request = {.span = *span, .first = true}};
  request_timer_.Expire();
}

std::optional<SegmentRequest> ClipFetcher::Request(Time now) {
  while (!job_ && !queue_.empty() && media_store_.CanTakeClip()) Begin();
  return job_ && request_timer_.Due(now) ? std::optional(job_->request) : std::nullopt;
}

bool ClipFetcher::Append(Job& job, const video::Segment& segment) {
  if (!job.writer || job.writer->format() != segment.format) {
    // A file holds only one format, so the clip uses the format in which the event begins.
    if (job.writer && job.request.span.start > job.clip.event.span.start) return false;
    job.writer.reset();
    job.clip.file = std::make_shared<AtomicFile>(media_store_.folder() / "clips" /
                                                 fmt::format("{}-{}", job.clip.event.id, ++files_));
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
    if (span && span->end > job.clip.event.span.start) {
      job.clip.span = *span;
      media_store_.Transcode(job.clip);
    } else {
      media_store_.GiveUpClip(job.clip.event.id, job.clip.until);
    }
  } catch (const std::runtime_error&) {
    if (media_store_.HasRoom()) {
      media_store_.GiveUpClip(job.clip.event.id, job.clip.until);
    } else {
      Retry(job.clip.event.id);
    }
  }
  job_.reset();
}

// Without a limit on retries, a clip larger than the free space would be fetched without end.
void ClipFetcher::Retry(int64_t event) {
  if (std::exchange(retried_, event) != event) Enqueue(event);
}

}  // namespace eyelid::run
