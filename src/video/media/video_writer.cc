#include "video/media/video_writer.h"

#include "video/media/encoder.h"

extern "C" {
#include <libavutil/opt.h>
}

namespace eyelid::video {
namespace {

// Cameras use the same interval, which keeps seeking quick.
constexpr double kKeyframeIntervalS = 2;

Mp4File StartFile(const std::filesystem::path& path, const AVCodecContext& encoder) {
  const Owned<AVCodecParameters> parameters(avcodec_parameters_alloc());
  Check(avcodec_parameters_from_context(parameters.get(), &encoder), "cannot start the encoder");
  return {path, *parameters};
}

}  // namespace

struct VideoWriter::State {
  State(const std::filesystem::path& path, Size size, double frame_rate, const char* preset,
        AVColorSpace colours = AVCOL_SPC_BT470BG)
      : encoder("libx264",
                [&](AVCodecContext& context) {
                  context.width = FFALIGN(size.width, 2);
                  context.height = FFALIGN(size.height, 2);
                  context.colorspace = colours;
                  context.framerate = av_d2q(frame_rate, kMicroseconds.den);
                  context.gop_size = static_cast<int>(frame_rate * kKeyframeIntervalS) + 1;
                  context.flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
                  // x264's output depends on its thread count, and generated scenes must repeat.
                  context.thread_count = 2;
                  av_opt_set(context.priv_data, "preset", preset, 0);
                  // With a lookahead thread, x264 now and then leaks a frame.
                  av_opt_set(context.priv_data, "x264-params", "sync-lookahead=0", 0);
                }),
        file(StartFile(path, encoder.context())),
        sink([this, interval = FromSeconds(1 / frame_rate)](AVPacket& packet) {
          packet.duration = interval.count();
          file.Write(packet);
        }) {}

  Encoder encoder;
  Mp4File file;
  Encoder::Sink sink;
  Scaler scaler;
};

VideoWriter::VideoWriter(const std::filesystem::path& path, Size size, double frame_rate)
    : state_(std::make_unique<State>(path, size, frame_rate, "veryfast")) {}

// The scan waits for each clip, so speed matters more than size. BT.709 is kept, since changing the
// colour space would cost a conversion through RGB.
VideoWriter::VideoWriter(const std::filesystem::path& path, const Frame& like, int max_side_px,
                         double frame_rate)
    : state_(std::make_unique<State>(
          path, like.SizeWithin(max_side_px), frame_rate, "superfast",
          like.pixels->colorspace == AVCOL_SPC_BT709 ? AVCOL_SPC_BT709 : AVCOL_SPC_BT470BG)) {}

VideoWriter::~VideoWriter() = default;

void VideoWriter::Write(const Image& image, Time time) {
  state_->encoder.Encode(*MakeFrame(image).pixels, time, state_->sink);
}

void VideoWriter::Write(const Frame& frame, Time time) {
  if (frame.quarter_turns == 0 && !frame.mirrored &&
      (frame.pixels->flags & AV_FRAME_FLAG_INTERLACED) == 0) {
    state_->encoder.Encode(*frame.pixels, time, state_->sink);
    return;
  }
  Image upright(state_->encoder.context().width, state_->encoder.context().height);
  state_->scaler.Scale(frame, upright);
  Write(upright, time);
}

void VideoWriter::Finish() {
  state_->encoder.Flush(state_->sink);
  state_->file.Finish();
}

}  // namespace eyelid::video
