#pragma once

#include <functional>

#include "base/clock.h"
#include "video/media/frame.h"
#include "video/media/live_source.h"
#include "video/media/segment.h"

namespace eyelid::video {

// What is known of a source once it is open.
struct StreamInfo {
  Time origin{};  // The time of its first frame.
  double frame_rate = 0;
};

// Any may be empty.
struct StreamSinks {
  std::function<void(const Frame&, const StreamInfo&)> on_frame;  // Those to analyse.
  std::function<void(const Frame&)> on_every_frame;               // Only with `on_frame`.
  std::function<void(const Segment::Format&, Segment::Packet)> on_packet;
  std::function<void(size_t)> on_bytes;
};

// A file stands in for a camera, so it goes on playing while nobody watches.
struct FilePlayback {
  Time origin{};  // When it began to.
  bool looped = false;
};

// Opens a source and plays it once, with every time stamp on the clock. It decodes only if frames
// are wanted. It returns at a file's end or when asked to stop, and otherwise throws
// std::runtime_error with the cause, which holds no password.
void PlayLive(const LiveSource& source, double fps, Clock& clock, const std::stop_token& stop,
              const StreamSinks& sinks, const std::optional<FilePlayback>& rejoining = {});

}  // namespace eyelid::video
