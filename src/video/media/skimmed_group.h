#pragma once

// Heavy: include this from .cc files only.

#include <span>
#include <vector>

#include "video/media/packet_reader.h"

namespace eyelid::video {

// A group of pictures that is decoded only if, and only as far as, someone asks. It is for one
// thread at a time.
class SkimmedGroup {
 public:
  // The packets run from a keyframe, and need no others.
  SkimmedGroup(const AVStream& stream, std::span<const Packet> packets);

  // The first frame at or after that time, or else the last. It never goes back. Throws
  // std::runtime_error.
  std::shared_ptr<const AVFrame> Decode(Time time);

 private:
  Owned<AVCodecParameters> parameters_;
  AVRational pixel_aspect_;
  std::vector<Owned<AVPacket>> packets_;
  size_t sent_ = 0;  // Past the packets, it counts the tries at draining the decoder.
  Owned<AVCodecContext> decoder_;
  std::shared_ptr<const AVFrame> latest_;
};

}  // namespace eyelid::video
