#pragma once

#include <atomic>
#include <exception>
#include <thread>

#include "base/channel.h"
#include "video/media/video_reader.h"

namespace eyelid::video {

// Returns the spacing above which two frames that are usually `interval` apart have a gap between
// them. What follows a gap is treated as a new clip.
Time MinGap(Time interval);

// Provides the frames to analyse in one part of a video. They are decoded ahead on another thread,
// which has sole use of the reader until the source is destroyed.
class FrameSource {
 public:
  // With `skim`, any frame but the first may be skimmed.
  FrameSource(VideoReader& reader, double fps, TimeSpan part, bool skim = false);
  FrameSource(const FrameSource&) = delete;
  FrameSource& operator=(const FrameSource&) = delete;
  ~FrameSource();

  // Returns nullopt at the end. Rethrows any failure of the decoding thread.
  std::optional<Frame> Next();
  // Returns the time of the frame that Next() will return, or nullopt if Next() will end or throw.
  std::optional<Time> NextTime();

  [[nodiscard]] int64_t frames_decoded() const { return frames_decoded_; }
  // Returns the time of the last frame read, whether or not it is analysed.
  [[nodiscard]] Time reached() const { return reached_; }
  [[nodiscard]] double decode_s() const { return decode_s_; }

 private:
  void Decode(VideoReader& reader, double fps, TimeSpan part, bool skim);

  Channel<Frame> frames_;
  std::optional<Frame> next_;  // A frame that NextTime() has already taken from the channel.
  std::atomic<int64_t> frames_decoded_ = 0;
  std::atomic<Time> reached_;
  std::atomic<double> decode_s_ = 0;
  std::exception_ptr failure_;  // This is written before the channel closes, and read after.
  std::thread thread_;
};

}  // namespace eyelid::video
