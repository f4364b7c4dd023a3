#include "video/media/segment.h"

#include <algorithm>

#include "video/media/ffmpeg.h"

namespace eyelid::video {
namespace {

// MP4 must state a size, even if it is unknown. Decoders take the true size from the frames.
constexpr int kUnknownSidePx = 16;
// Decode times must rise, so they are kept at least two ticks of the file's 90 kHz clock apart.
constexpr Time kMinDecodeStep{23};

}  // namespace

SegmentWriter::SegmentWriter(const std::filesystem::path& path, Segment::Format format)
    : format_(std::move(format)) {
  SilenceFfmpeg();
  const Owned<AVCodecParameters> video(avcodec_parameters_alloc());
  video->codec_type = AVMEDIA_TYPE_VIDEO;
  video->codec_id = kSegmentCodecs.at(static_cast<size_t>(format_.codec));
  video->width = std::max(format_.width, kUnknownSidePx);
  video->height = std::max(format_.height, kUnknownSidePx);
  video->extradata =
      static_cast<uint8_t*>(av_mallocz(format_.extradata.size() + AV_INPUT_BUFFER_PADDING_SIZE));
  video->extradata_size = static_cast<int>(format_.extradata.size());
  std::ranges::copy(format_.extradata, video->extradata);
  file_ = std::make_unique<Mp4File>(path, *video);
}

SegmentWriter::~SegmentWriter() = default;

void SegmentWriter::Write(const Segment& segment, Time until) {
  for (const Segment::Packet& recorded : segment.packets) {
    if (recorded.decode_time > until) return;
    if (written_ ? recorded.decode_time < written_->end + kMinDecodeStep : !recorded.key) continue;
    const Time step = written_ ? recorded.decode_time - written_->end : kMinDecodeStep;
    written_ = {.start = written_ ? written_->start : recorded.presentation_time,
                .end = recorded.decode_time};
    const Owned<AVPacket> packet = MakePacket(recorded.bytes);
    packet->dts = (recorded.decode_time - written_->start).count();
    packet->pts =
        (std::max(recorded.presentation_time, recorded.decode_time) - written_->start).count();
    packet->duration = step.count();
    packet->flags = recorded.key ? AV_PKT_FLAG_KEY : 0;
    file_->Write(*packet);
  }
}

std::optional<TimeSpan> SegmentWriter::Finish() {
  file_->Finish();
  return written_;
}

}  // namespace eyelid::video
