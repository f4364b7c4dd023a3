#include "media/video_writer.h"

#include "media/encoder.h"

extern "C" {
#include <libavutil/opt.h>
}

namespace eyelid {
namespace {

constexpr double kKeyframeIntervalS = 2;  // As cameras use; it keeps seeking quick.

Mp4File StartFile(const std::filesystem::path& path, const AVCodecContext& encoder) {
  const Owned<AVCodecParameters> parameters(avcodec_parameters_alloc());
  Check(avcodec_parameters_from_context(parameters.get(), &encoder), "cannot start the encoder");
  return {path, *parameters};
}

}  // namespace

struct VideoWriter::State {
  State(const std::filesystem::path& path, Size size, double frame_rate)
      : encoder("libx264",
                [&](AVCodecContext& context) {
                  context.width = FFALIGN(size.width, 2);
                  context.height = FFALIGN(size.height, 2);
                  context.framerate = av_d2q(frame_rate, kMicroseconds.den);
                  context.gop_size = static_cast<int>(frame_rate * kKeyframeIntervalS) + 1;
                  context.flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
                  // x264's output depends on its thread count, and generated scenes must repeat.
                  context.thread_count = 2;
                  av_opt_set(context.priv_data, "preset", "veryfast", 0);
                }),
        file(StartFile(path, encoder.context())),
        sink([this, interval = FromSeconds(1 / frame_rate)](AVPacket& packet) {
          packet.duration = interval.count();
          file.Write(packet);
        }) {}

  Encoder encoder;
  Mp4File file;
  Encoder::Sink sink;
};

VideoWriter::VideoWriter(const std::filesystem::path& path, Size size, double frame_rate)
    : state_(std::make_unique<State>(path, size, frame_rate)) {}
VideoWriter::~VideoWriter() = default;

void VideoWriter::Write(const Image& image, Time time) {
  state_->encoder.Encode(image, time, state_->sink);
}

void VideoWriter::Finish() {
  state_->encoder.Flush(state_->sink);
  state_->file.Finish();
}

}  // namespace eyelid
