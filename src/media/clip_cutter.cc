#include "media/clip_cutter.h"

#include <stdexcept>

#include "core/files.h"
#include "media/packet_reader.h"
#include "media/video_reader.h"
#include "media/video_writer.h"

namespace eyelid {
namespace {

// With a keyframe further back than this, a copy would be mostly waiting.
constexpr Time kLongestRunUp = 15s;
constexpr int kLongestEncodedSidePx = 1920;

bool PlaysInBrowsers(const AVCodecParameters& video) {
  return video.codec_id == AV_CODEC_ID_H264 &&
         (video.format == AV_PIX_FMT_YUV420P || video.format == AV_PIX_FMT_YUVJ420P);
}

}  // namespace

ClipCutter::ClipCutter(std::filesystem::path video)
    : video_(std::move(video)), packets_(std::make_unique<PacketReader>(video_)) {}
ClipCutter::~ClipCutter() = default;

Time ClipCutter::Cut(Span part, const std::filesystem::path& destination,
                     const std::stop_token& stop) {
  PendingFile file(destination);
  const Time start =
      CanCopyFrom(part.start) ? Copy(part, file.path()) : Encode(part, file.path(), stop);
  file.Commit();
  return start;
}

bool ClipCutter::CanCopyFrom(Time start) {
  if (!PlaysInBrowsers(*packets_->stream().codecpar)) return false;
  packets_->MoveTo(start);
  const Packet* first = packets_->Next();
  return first != nullptr && first->IsKey() && first->data->pts != AV_NOPTS_VALUE &&
         start - first->ShowTime() <= kLongestRunUp;
}

Time ClipCutter::Copy(Span part, const std::filesystem::path& destination) {
  packets_->MoveTo(part.start);
  Mp4File file(destination, *packets_->stream().codecpar);
  const Packet* packet = packets_->Next();
  const Time start = packet->ShowTime();
  for (; packet != nullptr && packet->DecodeTime() <= part.end; packet = packets_->Next()) {
    if (packet->ShowTime() < start) continue;  // It leans on frames before the keyframe.
    const Owned<AVPacket> copy(av_packet_clone(packet->data.get()));
    copy->pts = (packet->ShowTime() - start).count();
    copy->dts = (packet->DecodeTime() - start).count();
    file.Write(*copy);
  }
  file.Finish();
  return start;
}

Time ClipCutter::Encode(Span part, const std::filesystem::path& destination,
                        const std::stop_token& stop) {
  if (!frames_) frames_ = std::make_unique<VideoReader>(video_);
  frames_->MoveTo(part.start);
  std::optional<Frame> frame = frames_->Next();
  if (!frame) throw std::runtime_error("that part of the video does not decode");
  const Time start = frame->time;
  Image image = ToImage(*frame, kLongestEncodedSidePx);
  VideoWriter writer(destination, {.width = image.width, .height = image.height},
                     frames_->info().frame_rate);
  Scaler scaler;
  for (; frame && frame->time <= part.end; frame = frames_->Next()) {
    if (stop.stop_requested()) throw std::runtime_error("it was stopped");
    scaler.Scale(*frame, image);
    writer.Write(image, frame->time - start);
  }
  writer.Finish();
  return start;
}

}  // namespace eyelid
