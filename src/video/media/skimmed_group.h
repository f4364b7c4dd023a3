#pragma once

// Heavy: include this from .cc files only.

#include <span>
#include <vector>

#include "video/media/packet_reader.h"

namespace eyelid::video {

// A group of pictures that is decoded on demand, and only as far as the frame requested. Only one
// thread may use it at a time.
class SkimmedGroup {
 public:
  // The packets must start at a keyframe, and refer to no frame outside the group.
  SkimmedGroup(const AVStream& stream, std::span<const Packet> packets);

  // Returns the first frame at or after `time`, or else the last. It never goes back to an earlier
  // frame. Throws std::runtime_error.
  std::shared_ptr<const AVFrame> Decode(Time time);

 private:
  Owned<AVCodecParameters> parameters_;
  AVRational pixel_aspect_;
  std::vector<Owned<AVPacket>> packets_;
  size_t sent_ = 0;  // The number of packets sent, plus any attempts to drain the decoder.
  Owned<AVCodecContext> decoder_;
  std::shared_ptr<const AVFrame> latest_;
};

}  // namespace eyelid::video
