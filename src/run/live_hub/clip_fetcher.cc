#include "run/live_hub/clip_fetcher.h"

#include <fmt/format.h>

#include <utility>

namespace eyelid::run {
namespace {

constexpr size_t kMaxBest = 32;
// Five minutes from a 4K camera are less.
constexpr uintmax_t kLargestClip = 1 << 30;

}  // namespace

void ClipFetcher::SetBestFrame(int64_t event, Time time, std::vector<vision::Detection> boxes,
                               int picture_width) {
  best_[event] = {
      .best_time = time, .best_boxes = std::move(boxes), .picture_width = picture_width};
  if (best_.size() > kMaxBest) best_.erase(best_.begin());
}

void ClipFetcher::Begin() {
  const int64_t id = queue_.extract(queue_.begin()).value();
  const std::optional<LiveEvent> event = event_store_.Event(id);
  if (!event) return;
  const std::optional<TimeSpan> span = event->ClipWanted();
  if (!span) return;
  job_ = {.cut = best_.contains(id) ? best_[id] : RawClip(),
          .want = {.span = *span, .first = true},
          .event_start = event->span.start};
  job_->cut.event = id;
  job_->cut.until = span->end;
  asking_.Expire();
}

std::optional<SegmentRequest> ClipFetcher::Request(Time now) {
  while (!job_ && !queue_.empty() && media_store_.CanTakeClip()) Begin();
  return job_ && asking_.Due(now) ? std::optional(job_->want) : std::nullopt;
}

bool ClipFetcher::Append(Job& job, const video::Segment& segment) {
  if (!job.writer || job.writer->format() != segment.format) {
    // One file holds one format, so it is the one in which the event begins.
    if (job.writer && job.want.span.start > job.event_start) return false;
    job.writer.reset();
    job.cut.file = std::make_shared<AtomicFile>(media_store_.folder() / "clips" /
                                                fmt::format("{}-{}", job.cut.event, ++files_));
    job.writer = std::make_unique<video::SegmentWriter>(job.cut.file->path(), segment.format);
  }
  job.writer->Write(segment, job.cut.until);
  const Time next = segment.Span().end + Time(1);
  const bool advanced = std::exchange(job.want.first, false) || next > job.want.span.start;
  job.want.span.start = next;
  return advanced && next < job.cut.until &&
         std::filesystem::file_size(job.cut.file->path()) < kLargestClip;
}

void ClipFetcher::OnSegment(const SegmentResponse& footage) {
  if (!job_ || footage.from != job_->want.span.start) return;
  Job& job = *job_;
  asking_.Expire();
  try {
    if (footage.segment && Append(job, *footage.segment)) return;
    const std::optional<TimeSpan> span = job.writer ? job.writer->Finish() : std::nullopt;
    if (span && span->end > job.event_start) {
      job.cut.span = *span;
      media_store_.Transcode(job.cut);
    } else {
      media_store_.GiveUpClip(job.cut.event, job.cut.until);
    }
  } catch (const std::runtime_error&) {
    if (media_store_.HasRoom()) {
      media_store_.GiveUpClip(job.cut.event, job.cut.until);
    } else {
      Retry(job.cut.event);
    }
  }
  job_.reset();
}

// A clip that is larger than the room left would otherwise be fetched without end.
void ClipFetcher::Retry(int64_t event) {
  if (std::exchange(retried_, event) != event) Enqueue(event);
}

}  // namespace eyelid::run
