#include "media/skimmed_group.h"

#include <utility>

namespace eyelid {

SkimmedGroup::SkimmedGroup(const AVStream& stream, std::span<const Packet> packets)
    : parameters_(avcodec_parameters_alloc()), pixel_aspect_(stream.sample_aspect_ratio) {
  Check(avcodec_parameters_copy(parameters_.get(), stream.codecpar), "it cannot be decoded");
  packets_.reserve(packets.size());
  for (const Packet& packet : packets) packets_.emplace_back(av_packet_clone(packet.data.get()));
}

std::shared_ptr<const AVFrame> SkimmedGroup::Decode(Time time) {
  constexpr std::string_view kProblem = "a skimmed frame does not decode";
  if (!decoder_) decoder_ = OpenDecoder(*parameters_, true);
  while (!latest_ || Time(latest_->pts) < time) {
    Owned<AVFrame> pixels(av_frame_alloc());
    const int status = avcodec_receive_frame(decoder_.get(), pixels.get());
    if (status == AVERROR_EOF && latest_) break;
    if (status == AVERROR(EAGAIN)) {
      const AVPacket* packet = sent_ < packets_.size() ? packets_[sent_++].get() : nullptr;
      Check(avcodec_send_packet(decoder_.get(), packet), kProblem);
      continue;
    }
    Check(status, kProblem);
    if (pixel_aspect_.num > 0) pixels->sample_aspect_ratio = pixel_aspect_;
    latest_ = std::move(pixels);
  }
  return latest_;
}

}  // namespace eyelid
