#include "media/jpeg.h"

#include "media/encoder.h"

namespace eyelid {

std::string EncodeJpeg(const Image& image) {
  constexpr int kQuantiser = 3;  // Of 2 to 31: no visible loss, at about a bit a pixel.
  Encoder encoder("mjpeg", [&](AVCodecContext& context) {
    context.width = image.width;
    context.height = image.height;
    context.color_range = AVCOL_RANGE_JPEG;
    context.flags |= AV_CODEC_FLAG_QSCALE;
    context.global_quality = kQuantiser * FF_QP2LAMBDA;
  });
  std::string bytes;
  const Encoder::Sink sink = [&](const AVPacket& packet) {
    bytes.append(packet.data, packet.data + packet.size);
  };
  encoder.Encode(image, Time{}, sink);
  encoder.Flush(sink);
  return bytes;
}

}  // namespace eyelid
