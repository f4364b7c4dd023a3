#include "video/media/jpeg.h"

#include "video/media/encoder.h"
#include "video/media/frame.h"

namespace eyelid::video {

std::string EncodeJpeg(const Image& image, int quantiser) {
  Encoder encoder("mjpeg", [&](AVCodecContext& context) {
    context.width = image.width;
    context.height = image.height;
    context.color_range = AVCOL_RANGE_JPEG;
    context.flags |= AV_CODEC_FLAG_QSCALE;
    context.global_quality = quantiser * FF_QP2LAMBDA;
  });
  std::string bytes;
  const Encoder::Sink sink = [&](const AVPacket& packet) {
    bytes.append(packet.data, packet.data + packet.size);
  };
  encoder.Encode(*MakeFrame(image).pixels, Time{}, sink);
  encoder.Flush(sink);
  return bytes;
}

Frame DecodeJpeg(std::string_view bytes) {
  constexpr int64_t kMaxPixels = int64_t{2048} * 2048;
  constexpr std::string_view kProblem = "a picture is damaged";
  SilenceFfmpeg();
  const Owned<AVCodecContext> decoder(
      avcodec_alloc_context3(avcodec_find_decoder(AV_CODEC_ID_MJPEG)));
  decoder->max_pixels = kMaxPixels;
  decoder->err_recognition = AV_EF_EXPLODE;
  Check(avcodec_open2(decoder.get(), nullptr, nullptr), kProblem);
  Check(avcodec_send_packet(decoder.get(), MakePacket(bytes).get()), kProblem);
  Owned<AVFrame> pixels(av_frame_alloc());
  Check(avcodec_receive_frame(decoder.get(), pixels.get()), kProblem);
  return {.pixels = std::move(pixels)};
}

}  // namespace eyelid::video
