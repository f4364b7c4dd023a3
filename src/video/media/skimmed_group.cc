#include "video/media/skimmed_group.h"

#include <stdexcept>
#include <utility>

namespace eyelid::video {

SkimmedGroup::SkimmedGroup(const AVStream& stream, std::span<const Packet> packets)
    : parameters_(avcodec_parameters_alloc()), pixel_aspect_(stream.sample_aspect_ratio) {
  Check(avcodec_parameters_copy(parameters_.get(), stream.codecpar), "it cannot be decoded");
  packets_.reserve(packets.size());
  for (const Packet& packet : packets) packets_.emplace_back(av_packet_clone(packet.data.get()));
}

std::shared_ptr<const AVFrame> SkimmedGroup::Decode(Time time) {
  if (!decoder_) decoder_ = OpenDecoder(*parameters_, true);
  // Errors are ignored here, since any damage was reported when the group's first part was decoded.
  while ((!latest_ || Time(latest_->pts) < time) && sent_ <= 2 * packets_.size()) {
    Owned<AVFrame> pixels(av_frame_alloc());
    if (avcodec_receive_frame(decoder_.get(), pixels.get()) < 0) {
      avcodec_send_packet(decoder_.get(),
                          sent_ < packets_.size() ? packets_[sent_].get() : nullptr);
      ++sent_;
      continue;
    }
    if (pixel_aspect_.num > 0) pixels->sample_aspect_ratio = pixel_aspect_;
    latest_ = std::move(pixels);
  }
  if (!latest_) throw std::runtime_error("a skimmed frame does not decode");
  return latest_;
}

}  // namespace eyelid::video
