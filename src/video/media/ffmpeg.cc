#include "video/media/ffmpeg.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <stdexcept>

extern "C" {
#include <libavutil/cpu.h>
}

namespace eyelid::video {

void FfmpegDeleter::operator()(AVFormatContext* context) const {
  if (context->iformat != nullptr) {
    avformat_close_input(&context);
  } else {
    avio_closep(&context->pb);
    avformat_free_context(context);
  }
}

std::string ErrorText(int status) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(status, text.data(), text.size());
  return text.data();
}

void Check(int status, std::string_view problem) {
  if (status < 0) throw std::runtime_error(fmt::format("{}: {}", problem, ErrorText(status)));
}

Owned<AVPacket> MakePacket(std::string_view bytes) {
  Owned<AVPacket> packet(av_packet_alloc());
  Check(av_new_packet(packet.get(), static_cast<int>(bytes.size())), "cannot make a packet");
  std::ranges::copy(bytes, packet->data);
  return packet;
}

Owned<AVCodecContext> OpenDecoder(const AVCodecParameters& video, bool threaded) {
  // This is more than any camera's sensor has, and still fits a laptop's memory once decoded.
  constexpr int64_t kMaxPixels = 210'000'000;
  // Each thread holds frames of its own, and more threads than this gain little.
  constexpr int kMaxThreads = 8;
  const AVCodec* codec = avcodec_find_decoder(video.codec_id);
  if (codec == nullptr) {
    throw std::runtime_error(
        fmt::format("there is no decoder for its codec ({})", avcodec_get_name(video.codec_id)));
  }
  Owned<AVCodecContext> context(avcodec_alloc_context3(codec));
  Check(avcodec_parameters_to_context(context.get(), &video), "it cannot be decoded");
  context->pkt_timebase = kMicroseconds;
  context->max_pixels = kMaxPixels;
  context->thread_count = threaded ? std::min(av_cpu_count(), kMaxThreads) : 1;
  Check(avcodec_open2(context.get(), codec, nullptr), "it cannot be decoded");
  return context;
}

void SilenceFfmpeg() {
  static std::once_flag once;
  std::call_once(once, av_log_set_level, AV_LOG_QUIET);
}

std::string FileUrl(const std::filesystem::path& path) { return "file:" + path.string(); }

const AVInputFormat* SniffFormat(const std::filesystem::path& path) {
  // Below this score, FFmpeg itself warns that it may be mistaken.
  constexpr int kMinScore = AVPROBE_SCORE_RETRY;
  SilenceFfmpeg();
  AVIOContext* file = nullptr;
  if (avio_open(&file, FileUrl(path).c_str(), AVIO_FLAG_READ) < 0) return nullptr;
  const AVInputFormat* format = nullptr;
  const int score = av_probe_input_buffer2(file, &format, "", nullptr, 0, 0);
  avio_closep(&file);
  return score >= kMinScore ? format : nullptr;
}

Mp4File::Mp4File(const std::filesystem::path& path, const AVCodecParameters& parameters)
    : problem_("cannot write " + path.string()) {
  AVFormatContext* context = nullptr;
  Check(avformat_alloc_output_context2(&context, nullptr, "mp4", FileUrl(path).c_str()), problem_);
  context_.reset(context);
  AVStream* stream = avformat_new_stream(context, nullptr);
  Check(avcodec_parameters_copy(stream->codecpar, &parameters), problem_);
  stream->codecpar->codec_tag = 0;  // The source container's tag may not be legal in MP4.
  stream->time_base = {1, 90'000};
  Check(avio_open(&context->pb, context->url, AVIO_FLAG_WRITE), problem_);
  Check(avformat_write_header(context, nullptr), problem_);
}

void Mp4File::Write(AVPacket& packet) {
  packet.stream_index = 0;
  av_packet_rescale_ts(&packet, kMicroseconds, context_->streams[0]->time_base);
  Check(av_write_frame(context_.get(), &packet), problem_);
}

void Mp4File::Finish() {
  Check(av_write_trailer(context_.get()), problem_);
  Check(avio_closep(&context_->pb), problem_);
}

}  // namespace eyelid::video
