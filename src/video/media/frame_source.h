#pragma once

#include <atomic>
#include <exception>
#include <thread>

#include "base/channel.h"
#include "video/media/video_reader.h"

namespace eyelid::video {

// Among frames that are usually `interval` apart, those further apart than this have a gap between
// them, and what follows is a new clip.
Time ShortestGap(Time interval);

// The frames to analyse in one part of a video. They are decoded
// ahead, on another thread, which has the use of the reader until this is destroyed.
class FrameSource {
 public:
  // With `skim`, any but the first may be skimmed.
  FrameSource(VideoReader& reader, double fps, TimeSpan part, bool skim = false);
  FrameSource(const FrameSource&) = delete;
  FrameSource& operator=(const FrameSource&) = delete;
  ~FrameSource();

  // Nothing at the end.
  std::optional<Frame> Next();
  // The time of the frame that Next() will give. Nothing at the end, or before a failure.
  std::optional<Time> NextTime();

  [[nodiscard]] int64_t frames_decoded() const { return frames_decoded_; }
  // Of the last frame read, whether or not it is analysed.
  [[nodiscard]] Time reached() const { return reached_; }
  [[nodiscard]] double decode_s() const { return decode_s_; }

 private:
  void Decode(VideoReader& reader, double fps, TimeSpan part, bool skim);

  Channel<Frame> frames_;
  std::optional<Frame> next_;  // Taken from the channel already.
  std::atomic<int64_t> frames_decoded_ = 0;
  std::atomic<Time> reached_;
  std::atomic<double> decode_s_ = 0;
  std::exception_ptr failure_;  // Written before the channel closes, and read after.
  std::thread thread_;
};

}  // namespace eyelid::video
