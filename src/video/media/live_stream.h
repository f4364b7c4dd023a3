#pragma once

#include <functional>

#include "base/clock.h"
#include "video/media/frame.h"
#include "video/media/live_source.h"
#include "video/media/segment.h"

namespace eyelid::video {

// What is known of a source once it is open.
struct StreamInfo {
  Time origin{};  // The time of the source's first frame.
  double frame_rate = 0;
};

// The callbacks that receive a stream. Any of them may be empty.
struct StreamSinks {
  // This receives the frames to analyse.
  std::function<void(const Frame&, const StreamInfo&)> on_frame;
  // This is called only if `on_frame` is set too.
  std::function<void(const Frame&)> on_every_frame;
  std::function<void(const Segment::Format&, Segment::Packet)> on_packet;
  std::function<void(size_t)> on_bytes;
};

// A file stands in for a camera, so it goes on playing while nobody watches.
struct FilePlayback {
  Time origin{};  // The time at which the file began to play.
  bool looped = false;
};

// Opens a source and plays it once, with every time stamp mapped to the clock. It decodes only if
// `on_frame` is set. It returns at a file's end or when asked to stop, and otherwise throws
// std::runtime_error with the cause, which holds no password.
void PlayLive(const LiveSource& source, double fps, Clock& clock, const std::stop_token& stop,
              const StreamSinks& sinks, const std::optional<FilePlayback>& playback = {});

}  // namespace eyelid::video
