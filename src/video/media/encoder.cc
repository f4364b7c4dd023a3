#include "video/media/encoder.h"

#include <stdexcept>

namespace eyelid::video {

Encoder::Encoder(const char* codec_name, const std::function<void(AVCodecContext&)>& configure)
    : converter_(sws_alloc_context()) {
  SilenceFfmpeg();
  const AVCodec* codec = avcodec_find_encoder_by_name(codec_name);
  if (codec == nullptr) throw std::runtime_error(std::string("FFmpeg lacks ") + codec_name);
  context_.reset(avcodec_alloc_context3(codec));
  context_->time_base = kMicroseconds;
  context_->pix_fmt = AV_PIX_FMT_YUV420P;
  context_->colorspace = AVCOL_SPC_BT470BG;
  context_->color_range = AVCOL_RANGE_MPEG;
  configure(*context_);
  Check(avcodec_open2(context_.get(), codec, nullptr), "cannot start the encoder");
}

void Encoder::Encode(const AVFrame& pixels, Time time, const Sink& sink) {
  const Owned<AVFrame> frame(av_frame_alloc());
  frame->width = context_->width;
  frame->height = context_->height;
  frame->format = context_->pix_fmt;
  frame->colorspace = context_->colorspace;
  frame->color_range = context_->color_range;
  // FFmpeg refuses the reserved values that some cameras write.
  const Owned<AVFrame> source(av_frame_clone(&pixels));
  source->color_primaries = AVCOL_PRI_UNSPECIFIED;
  source->color_trc = AVCOL_TRC_UNSPECIFIED;
  if (sws_test_colorspace(source->colorspace, 0) == 0) source->colorspace = AVCOL_SPC_UNSPECIFIED;
  Check(sws_scale_frame(converter_.get(), frame.get(), source.get()), "cannot convert a frame");
  frame->pts = time.count();
  frame->quality = context_->global_quality;
  Send(frame.get(), sink);
}

void Encoder::Send(const AVFrame* frame, const Sink& sink) {
  Check(avcodec_send_frame(context_.get(), frame), "cannot encode a frame");
  const Owned<AVPacket> packet(av_packet_alloc());
  while (true) {
    const int status = avcodec_receive_packet(context_.get(), packet.get());
    if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return;
    Check(status, "cannot encode a frame");
    sink(*packet);
  }
}

}  // namespace eyelid::video
