#include "video/media/frame_source.h"

#include <algorithm>
#include <utility>

#include "video/media/frame_sampler.h"

namespace eyelid::video {
namespace {

// This many frames keep the decoder busy through a teacher call, and take 100 MB at 4K.
constexpr size_t kFramesAhead = 8;

}  // namespace

Time MinGap(Time interval) {
  constexpr Time kMinGap = 5s;
  constexpr int kIntervals = 3;
  return std::max(kMinGap, kIntervals * interval);
}

FrameSource::FrameSource(VideoReader& reader, double fps, TimeSpan part, bool skim)
    : frames_(kFramesAhead), thread_([this, &reader, fps, part, skim] {
        try {
          Decode(reader, fps, part, skim);
        } catch (...) {
          failure_ = std::current_exception();
        }
        frames_.Close();
      }) {}

FrameSource::~FrameSource() {
  frames_.Close();
  thread_.join();
}

void FrameSource::Decode(VideoReader& reader, double fps, TimeSpan part, bool skim) {
  double decode_s = 0;
  const auto decode = [&] {
    const Stopwatch stopwatch(decode_s);
    return reader.Next();
  };
  if (part.start > Time{}) reader.MoveTo(part.start);
  reader.SkipUnsampledFrames(fps, skim);
  FrameSampler sampler(fps, part.start);
  bool first = true;
  while (std::optional<Frame> frame = decode()) {
    decode_s_ = decode_s;
    if (frame->time > part.end) return;
    ++frames_decoded_;
    reached_ = frame->time;
    if (!(frame->pixels || frame->skimmed) || !sampler.Accept(frame->time)) continue;
    if (!frames_.Push(std::exchange(first, false) ? frame->Decoded() : std::move(*frame))) return;
  }
}

std::optional<Time> FrameSource::NextTime() {
  if (!next_) next_ = frames_.Pop();
  return next_ ? std::optional(next_->time) : std::nullopt;
}

std::optional<Frame> FrameSource::Next() {
  std::optional<Frame> frame = next_ ? std::exchange(next_, std::nullopt) : frames_.Pop();
  if (!frame && failure_) std::rethrow_exception(failure_);
  return frame;
}

}  // namespace eyelid::video
