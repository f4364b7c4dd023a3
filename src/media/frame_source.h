#pragma once

#include <atomic>
#include <exception>
#include <thread>

#include "core/channel.h"
#include "media/video_reader.h"

namespace eyelid {

// The frames to analyse in one part of a video: the first at or after each tick. They are decoded
// ahead, on another thread, which has the use of the reader until this is destroyed.
class FrameSource {
 public:
  FrameSource(VideoReader& reader, double fps, Span part);
  FrameSource(const FrameSource&) = delete;
  FrameSource& operator=(const FrameSource&) = delete;
  ~FrameSource();

  // Nothing at the end.
  std::optional<Frame> Next();

  [[nodiscard]] int64_t frames_decoded() const { return frames_decoded_; }
  [[nodiscard]] double decode_s() const { return decode_s_; }

 private:
  void Decode(VideoReader& reader, double fps, Span part);

  Channel<Frame> frames_;
  std::atomic<int64_t> frames_decoded_ = 0;
  std::atomic<double> decode_s_ = 0;
  std::exception_ptr failure_;  // Written before the channel closes, and read after.
  std::thread thread_;
};

}  // namespace eyelid
