#pragma once

// Heavy: include this from .cc files only.

#include <functional>

#include "base/time.h"
#include "video/media/ffmpeg.h"

namespace eyelid::video {

// Compresses pictures, for videos and JPEGs alike.
class Encoder {
 public:
  using Sink = std::function<void(AVPacket&)>;

  // `configure` sets the size and whatever is particular to the codec.
  Encoder(const char* codec_name, const std::function<void(AVCodecContext&)>& configure);

  // Converts the pixels to the encoder's size and format if need be.
  void Encode(const AVFrame& pixels, Time time, const Sink& sink);
  void Flush(const Sink& sink) { Send(nullptr, sink); }
  [[nodiscard]] const AVCodecContext& context() const { return *context_; }

 private:
  void Send(const AVFrame* frame, const Sink& sink);

  Owned<AVCodecContext> context_;
  Owned<SwsContext> converter_;
};

}  // namespace eyelid::video
