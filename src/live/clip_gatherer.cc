#include "live/clip_gatherer.h"

#include <fmt/format.h>

#include <utility>

namespace eyelid {
namespace {

constexpr size_t kMostBest = 32;
// Five minutes from a 4K camera are less.
constexpr uintmax_t kLargestClip = 1 << 30;

}  // namespace

void ClipGatherer::NoteBest(int64_t event, Time time, std::vector<Detection> boxes,
                            int picture_width) {
  best_[event] = {
      .best_time = time, .best_boxes = std::move(boxes), .picture_width = picture_width};
  if (best_.size() > kMostBest) best_.erase(best_.begin());
}

void ClipGatherer::Begin() {
  const int64_t id = queue_.extract(queue_.begin()).value();
  const std::optional<LiveEvent> event = journal_.Event(id);
  if (!event) return;
  const std::optional<Span> span = event->ClipWanted();
  if (!span) return;
  job_ = {.cut = best_.contains(id) ? best_[id] : RoughCut(),
          .want = {.span = *span, .first = true},
          .event_start = event->span.start};
  job_->cut.event = id;
  job_->cut.until = span->end;
  asking_.MakeDue();
}

std::optional<WantFootage> ClipGatherer::Request(Time now) {
  while (!job_ && !queue_.empty() && archive_.Accepts()) Begin();
  return job_ && asking_.Due(now) ? std::optional(job_->want) : std::nullopt;
}

bool ClipGatherer::Append(Job& job, const Reel& reel) {
  if (!job.writer || job.writer->format() != reel.format) {
    // One file holds one format, so it is the one in which the event begins.
    if (job.writer && job.want.span.start > job.event_start) return false;
    job.writer.reset();
    job.cut.file = std::make_shared<PendingFile>(archive_.folder() / "clips" /
                                                 fmt::format("{}-{}", job.cut.event, ++files_));
    job.writer = std::make_unique<ReelWriter>(job.cut.file->path(), reel.format);
  }
  job.writer->Write(reel, job.cut.until);
  const Time next = reel.When().end + Time(1);
  const bool advanced = std::exchange(job.want.first, false) || next > job.want.span.start;
  job.want.span.start = next;
  return advanced && next < job.cut.until &&
         std::filesystem::file_size(job.cut.file->path()) < kLargestClip;
}

void ClipGatherer::Take(const Footage& footage) {
  if (!job_ || footage.from != job_->want.span.start) return;
  Job& job = *job_;
  asking_.MakeDue();
  try {
    if (footage.reel && Append(job, *footage.reel)) return;
    const std::optional<Span> span = job.writer ? job.writer->Finish() : std::nullopt;
    if (span && span->end > job.event_start) {
      job.cut.span = *span;
      archive_.Develop(job.cut);
    } else {
      archive_.GiveUpClip(job.cut.event, job.cut.until);
    }
  } catch (const std::runtime_error&) {
    if (archive_.HasRoom()) {
      archive_.GiveUpClip(job.cut.event, job.cut.until);
    } else {
      Retry(job.cut.event);
    }
  }
  job_.reset();
}

// A clip that is larger than the room left would otherwise be fetched without end.
void ClipGatherer::Retry(int64_t event) {
  if (std::exchange(retried_, event) != event) Consider(event);
}

}  // namespace eyelid
