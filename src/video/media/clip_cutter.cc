#include "video/media/clip_cutter.h"

#include <algorithm>
#include <stdexcept>

#include "base/files.h"
#include "video/media/packet_reader.h"
#include "video/media/video_reader.h"
#include "video/media/video_writer.h"

namespace eyelid::video {
namespace {

// If the keyframe is further back than this, a copied clip would be mostly lead-in, so the clip is
// encoded instead.
constexpr Time kMaxPreRoll = 15s;
constexpr int kMaxEncodedSidePx = 1920;
constexpr Time kMinFrameStep{100};  // MP4 needs its time stamps to rise.

bool PlaysInBrowsers(const AVCodecParameters& video) {
  return video.codec_id == AV_CODEC_ID_H264 &&
         (video.format == AV_PIX_FMT_YUV420P || video.format == AV_PIX_FMT_YUVJ420P);
}

bool EncodedAlike(const AVCodecParameters& a, const AVCodecParameters& b) {
  return a.codec_id == b.codec_id && std::ranges::equal(std::span(a.extradata, a.extradata_size),
                                                        std::span(b.extradata, b.extradata_size));
}

// Detects a change of size or pixel format from keyframes' headers, without decoding them.
class FormatChecker {
 public:
  explicit FormatChecker(const AVCodecParameters& video)
      : size_{video.width, video.height},
        parser_(av_parser_init(video.codec_id), av_parser_close),
        context_(avcodec_alloc_context3(nullptr)) {
    Check(avcodec_parameters_to_context(context_.get(), &video), "it cannot be read");
    parser_->flags |= PARSER_FLAG_COMPLETE_FRAMES;
  }

  // Returns whether the keyframe has the stream's stated size and 8-bit 4:2:0 pixels. A keyframe
  // that states no size is taken to match.
  bool Matches(const AVPacket& keyframe) {
    uint8_t* frame = nullptr;
    int size = 0;
    av_parser_parse2(parser_.get(), context_.get(), &frame, &size, keyframe.data, keyframe.size, 0,
                     0, 0);
    return parser_->width == 0 || (Size{parser_->width, parser_->height} == size_ &&
                                   parser_->format == AV_PIX_FMT_YUV420P);
  }

 private:
  Size size_;
  std::unique_ptr<AVCodecParserContext, decltype(&av_parser_close)> parser_;
  Owned<AVCodecContext> context_;
};

}  // namespace

// One file of the video. Its readers are opened when first needed.
struct ClipCutter::SourceFile {
  std::filesystem::path path;
  Time start{};
  std::unique_ptr<PacketReader> packets;
  std::unique_ptr<VideoReader> frames;

  template <typename Reader>
  Reader& From(Time time, std::unique_ptr<Reader>& reader) {
    if (!reader) reader = std::make_unique<Reader>(path);
    reader->MoveTo(std::max(time - start, Time{}));
    return *reader;
  }
  PacketReader& PacketsFrom(Time time) { return From(time, packets); }
  VideoReader& FramesFrom(Time time) { return From(time, frames); }
};

ClipCutter::ClipCutter(std::filesystem::path video, Time start) { Append(std::move(video), start); }
ClipCutter::~ClipCutter() = default;

void ClipCutter::Append(std::filesystem::path video, Time start) {
  sources_.push_back({std::move(video), start});
}

std::span<ClipCutter::SourceFile> ClipCutter::SourcesFor(TimeSpan part) {
  const auto after = [&](Time time) {
    return std::ranges::upper_bound(sources_.begin() + 1, sources_.end(), time, {},
                                    &SourceFile::start);
  };
  for (SourceFile& source : sources_) {
    if (&source < &after(part.start)[-1] || &source > &after(part.end)[-1])
      source = {std::move(source.path), source.start};
  }
  return {after(part.start) - 1, after(part.end)};
}

Frame ClipCutter::FrameAt(Time time) {
  std::optional<Frame> frame = SourcesFor({time, time})[0].FramesFrom(time).Next();
  if (!frame) throw std::runtime_error("its frame does not decode a second time");
  return *frame;
}

Time ClipCutter::Cut(TimeSpan part, const std::filesystem::path& destination,
                     const std::stop_token& stop) {
  AtomicFile file(destination);
  const std::span<SourceFile> sources = SourcesFor(part);
  const std::optional<Time> copied =
      CanCopy(sources, part.start) ? Copy(sources, part, file.path()) : std::nullopt;
  const Time start = copied ? *copied : Encode(sources, part, file.path(), stop);
  file.Commit();
  return start;
}

bool ClipCutter::CanCopy(std::span<SourceFile> sources, Time start) {
  return std::ranges::all_of(sources, [&](SourceFile& source) {
    const Packet* first = source.PacketsFrom(start).Next();
    const AVCodecParameters& video = *source.packets->stream().codecpar;
    return PlaysInBrowsers(video) && EncodedAlike(video, *sources[0].packets->stream().codecpar) &&
           first != nullptr && first->IsKey() && first->data->pts != AV_NOPTS_VALUE &&
           start - source.start - first->PresentationTime() <= kMaxPreRoll;
  });
}

std::optional<Time> ClipCutter::Copy(std::span<SourceFile> sources, TimeSpan part,
                                     const std::filesystem::path& destination) {
  const Time start =
      sources[0].start + sources[0].PacketsFrom(part.start).Next()->PresentationTime();
  Mp4File file(destination, *sources[0].packets->stream().codecpar);
  FormatChecker format(*sources[0].packets->stream().codecpar);
  Time next = Time::min();
  for (SourceFile& source : sources) {
    PacketReader& packets = source.PacketsFrom(part.start);
    const Time shift = source.start - start;
    for (const Packet* packet = packets.Next();
         packet != nullptr && source.start + packet->DecodeTime() <= part.end;
         packet = packets.Next()) {
      if (packet->PresentationTime() + shift < Time{})
        continue;  // This frame refers to frames before the keyframe.
      if (packet->IsKey() && !format.Matches(*packet->data)) return std::nullopt;
      const Time decoded = std::max(packet->DecodeTime() + shift, next);
      next = decoded + kMinFrameStep;
      const Owned<AVPacket> copy(av_packet_clone(packet->data.get()));
      copy->pts = std::max(packet->PresentationTime() + shift, decoded).count();
      copy->dts = decoded.count();
      file.Write(*copy);
    }
  }
  file.Finish();
  return start;
}

Time ClipCutter::Encode(std::span<SourceFile> sources, TimeSpan part,
                        const std::filesystem::path& destination, const std::stop_token& stop) {
  std::optional<VideoWriter> writer;
  Time start{};
  Time last = Time::min();
  for (SourceFile& source : sources) {
    VideoReader& frames = source.FramesFrom(part.start);
    for (std::optional<Frame> frame = frames.Next();
         frame && source.start + frame->time <= part.end; frame = frames.Next()) {
      if (stop.stop_requested()) throw std::runtime_error("it was stopped");
      const Time time = source.start + frame->time;
      if (time < last + kMinFrameStep) continue;
      last = time;
      if (!writer) {
        start = time;
        writer.emplace(destination, *frame, kMaxEncodedSidePx, frames.info().frame_rate);
      }
      writer->Write(*frame, time - start);
    }
  }
  if (!writer) throw std::runtime_error("that part of the video does not decode");
  writer->Finish();
  return start;
}

}  // namespace eyelid::video
