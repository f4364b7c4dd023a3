#include "media/frame_source.h"

#include <cmath>

namespace eyelid {
namespace {

// Keeps the decoder busy through a teacher call, for 100 MB at 4K.
constexpr size_t kFramesAhead = 8;
// Stamps are rounded to whole microseconds, and one rounded down is still on its tick.
constexpr Time kRounding{1};

}  // namespace

FrameSource::FrameSource(VideoReader& reader, double fps, Span part)
    : frames_(kFramesAhead), thread_([this, &reader, fps, part] {
        try {
          Decode(reader, fps, part);
        } catch (...) {
          failure_ = std::current_exception();
        }
        frames_.Close();
      }) {}

FrameSource::~FrameSource() {
  frames_.Close();
  thread_.join();
}

void FrameSource::Decode(VideoReader& reader, double fps, Span part) {
  double decode_s = 0;
  const auto decode = [&] {
    const Stopwatch stopwatch(decode_s);
    return reader.Next();
  };
  if (part.start > Time{}) reader.MoveTo(part.start);
  double next_tick = std::ceil(Seconds(part.start - kRounding) * fps);
  while (std::optional<Frame> frame = decode()) {
    decode_s_ = decode_s;
    if (frame->time > part.end) return;
    ++frames_decoded_;
    const double tick = std::floor(Seconds(frame->time + kRounding) * fps);
    if (tick < next_tick) continue;
    next_tick = tick + 1;
    if (!frames_.Push(std::move(*frame))) return;
  }
}

std::optional<Frame> FrameSource::Next() {
  std::optional<Frame> frame = frames_.Pop();
  if (!frame && failure_) std::rethrow_exception(failure_);
  return frame;
}

}  // namespace eyelid
