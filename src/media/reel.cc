#include "media/reel.h"

#include <algorithm>

#include "media/ffmpeg.h"

namespace eyelid {
namespace {

// MP4 must state a size. Whoever reads the file takes the true one from the pictures.
constexpr int kUnknownSidePx = 16;
// Two ticks of the file's clock, which must rise.
constexpr Time kLeastDecodeStep{23};

}  // namespace

ReelWriter::ReelWriter(const std::filesystem::path& path, Reel::Format format)
    : format_(std::move(format)) {
  SilenceFfmpeg();
  const Owned<AVCodecParameters> video(avcodec_parameters_alloc());
  video->codec_type = AVMEDIA_TYPE_VIDEO;
  video->codec_id = kReelCodecs.at(static_cast<size_t>(format_.codec));
  video->width = std::max(format_.width, kUnknownSidePx);
  video->height = std::max(format_.height, kUnknownSidePx);
  video->extradata =
      static_cast<uint8_t*>(av_mallocz(format_.header.size() + AV_INPUT_BUFFER_PADDING_SIZE));
  video->extradata_size = static_cast<int>(format_.header.size());
  std::ranges::copy(format_.header, video->extradata);
  file_ = std::make_unique<Mp4File>(path, *video);
}

ReelWriter::~ReelWriter() = default;

void ReelWriter::Write(const Reel& reel, Time until) {
  for (const Reel::Piece& piece : reel.pieces) {
    if (piece.decode_time > until) return;
    if (written_ ? piece.decode_time < written_->end + kLeastDecodeStep : !piece.key) continue;
    const Time step = written_ ? piece.decode_time - written_->end : kLeastDecodeStep;
    written_ = {.start = written_ ? written_->start : piece.show_time, .end = piece.decode_time};
    const Owned<AVPacket> packet = MakePacket(piece.bytes);
    packet->dts = (piece.decode_time - written_->start).count();
    packet->pts = (std::max(piece.show_time, piece.decode_time) - written_->start).count();
    packet->duration = step.count();
    packet->flags = piece.key ? AV_PKT_FLAG_KEY : 0;
    file_->Write(*packet);
  }
}

std::optional<Span> ReelWriter::Finish() {
  file_->Finish();
  return written_;
}

}  // namespace eyelid
