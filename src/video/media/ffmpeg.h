#pragma once

// Ownership and errors for FFmpeg's C interface. Heavy: include this from .cc files only.

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/avstring.h>
#include <libswscale/swscale.h>
}

#include <array>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace eyelid::video {

// Every packet and frame is stamped in the units of Time.
inline constexpr AVRational kMicroseconds{1, 1'000'000};

// FFmpeg's ids for the values of Segment::Codec, in the same order.
inline constexpr std::array kSegmentCodecs = {AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_MPEG4,
                                              AV_CODEC_ID_MJPEG};

struct FfmpegDeleter {
  void operator()(AVCodecContext* context) const { avcodec_free_context(&context); }
  void operator()(AVCodecParameters* parameters) const { avcodec_parameters_free(&parameters); }
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
  void operator()(SwsContext* context) const { sws_freeContext(context); }
  void operator()(AVFormatContext* context) const;
};

template <typename T>
using Owned = std::unique_ptr<T, FfmpegDeleter>;

std::string ErrorText(int status);

// Throws std::runtime_error("`problem`: cause") for a negative status.
void Check(int status, std::string_view problem);

Owned<AVPacket> MakePacket(std::string_view bytes);

// Throws std::runtime_error. Each thread after the first delays the frames by one.
Owned<AVCodecContext> OpenDecoder(const AVCodecParameters& video, bool threaded);

// Keeps FFmpeg off the terminal: we report problems ourselves, with the file's name.
void SilenceFfmpeg();

// Returns a name that FFmpeg opens as a local file, even if the path looks like a URL.
std::string FileUrl(const std::filesystem::path& path);

// Detects a file's format from its content alone. Returns null if the format is uncertain.
const AVInputFormat* SniffFormat(const std::filesystem::path& path);

// An MP4 file with one video stream.
class Mp4File {
 public:
  Mp4File(const std::filesystem::path& path, const AVCodecParameters& parameters);
  void Write(AVPacket& packet);
  void Finish();

 private:
  std::string problem_;
  Owned<AVFormatContext> context_;
};

}  // namespace eyelid::video
