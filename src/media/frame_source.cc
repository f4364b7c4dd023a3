#include "media/frame_source.h"

#include <algorithm>
#include <cmath>

namespace eyelid {
namespace {

// Keeps the decoder busy through a teacher call, for 100 MB at 4K.
constexpr size_t kFramesAhead = 8;
// Stamps are rounded to whole microseconds, and one rounded down is still on its tick.
constexpr Time kRounding{1};

}  // namespace

Ticker::Ticker(double fps, Time start)
    : fps_(fps), next_tick_(std::ceil(Seconds(start - kRounding) * fps)) {}

bool Ticker::Takes(Time time) {
  const double tick = std::floor(Seconds(time + kRounding) * fps_);
  if (tick < next_tick_) return false;
  next_tick_ = tick + 1;
  return true;
}

Time ShortestGap(double frame_rate) {
  constexpr Time kLeast = 5s;
  constexpr double kIntervals = 3;
  return std::max(kLeast, FromSeconds(kIntervals / frame_rate));
}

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
  Ticker ticker(fps, part.start);
  while (std::optional<Frame> frame = decode()) {
    decode_s_ = decode_s;
    if (frame->time > part.end) return;
    ++frames_decoded_;
    reached_ = frame->time;
    if (ticker.Takes(frame->time) && !frames_.Push(std::move(*frame))) return;
  }
}

std::optional<Frame> FrameSource::Next() {
  std::optional<Frame> frame = frames_.Pop();
  if (!frame && failure_) std::rethrow_exception(failure_);
  return frame;
}

}  // namespace eyelid
