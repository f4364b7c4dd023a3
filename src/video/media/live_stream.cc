#include "video/media/live_stream.h"

#include <algorithm>
#include <stdexcept>

#include "video/media/frame_sampler.h"
#include "video/media/frame_source.h"
#include "video/media/jpeg.h"
#include "video/media/packet_reader.h"

extern "C" {
#include <libavdevice/avdevice.h>
}

namespace eyelid::video {
namespace {

constexpr Time kStallTimeout = 10s;
// This is longer than any camera's keyframe interval.
constexpr Time kDecodeTimeout = 60s;
// A larger difference between time stamps and the clock is not drift: either a clock was set, or
// the reader has fallen behind.
constexpr Time kMaxDrift = 10s;
// Some cameras stamp frames at their nominal rate but deliver a few per cent fewer, so the mapping
// may catch up by one frame interval in this many.
constexpr int kIntervalsPerCatchUp = 20;
// A stream without time stamps states no true rate, so its frames are counted for this long.
constexpr Time kRateMeasurementTime = 800ms;
constexpr Time kMinStep = 1ms;
constexpr int kMaxRecordedSidePx = 1280;

// Maps a stream's own time stamps to clock time.
class TimeStampMapper {
 public:
  // No packet arrives before it was captured, so the least delayed packets give the best offset
  // between the stream's time and the clock.
  Time ToClockTime(Time stamp, Time arrival) {
    const Time step = last_stamp_ ? stamp - *last_stamp_ : Time{};
    if (!last_stamp_) shift_ = arrival - stamp;
    last_stamp_ = stamp;
    const Time delay = arrival - (stamp + shift_);
    if (std::chrono::abs(delay) > kMaxDrift)
      throw std::runtime_error("its time stamps and the clock have come apart");
    shift_ += std::clamp(delay, -step / 2, step / kIntervalsPerCatchUp);
    return stamp + shift_;
  }

 private:
  std::optional<Time> last_stamp_;
  Time shift_{};
};

class Player {
 public:
  Player(const LiveSource& source, Clock& clock, const std::stop_token& stop,
         const StreamSinks& sinks)
      : source_(source), is_file_(source.IsFile()), clock_(clock), stop_(stop), sinks_(sinks) {}

  void ResumeFile(const FilePlayback& playback) {
    PacketReader packets(source_.path);
    joined_ = clock_.Now();
    Time played = std::max(Time{}, joined_ - playback.origin);
    if (playback.looped && packets.info().duration > Time{}) played %= packets.info().duration;
    origin_ = joined_ - played;
    packets.MoveTo(played);
    if (const Packet* keyframe = packets.Next()) packets_to_skip_ = keyframe->number;
  }

  void Play(double fps) {
    if (!sinks_.on_frame) {
      PacketReader packets(source_.path, MakeLiveInput());
      while (packets.Next() != nullptr) {
        if (!format_) throw std::runtime_error("its codec must be H.264, H.265, MPEG-4 or MJPEG");
        last_frame_ = Steady::now();
      }
      if (!packets.read_error().empty()) throw std::runtime_error(packets.read_error());
      return;
    }
    VideoReader frames(source_.path, MakeLiveInput());
    if (frames.info().is_picture) throw std::runtime_error("it is a single picture, not video");
    FrameSampler sampler(fps, Time{});
    std::optional<double> rate;
    while (const std::optional<Frame> frame = frames.Next()) {
      if (stop_.stop_requested()) return;
      last_frame_ = Steady::now();
      if (!origin_) origin_ = frame->time;
      if (sinks_.on_every_frame) sinks_.on_every_frame(*frame);
      if (!rate) rate = RateOf(frames, frame->time - *origin_);
      if (!rate || frame->time < joined_ || !sampler.Accept(frame->time - *origin_)) continue;
      if (!format_ && sinks_.on_packet) RecordAsJpeg(*frame);
      sinks_.on_frame(*frame, {.origin = *origin_, .frame_rate = *rate});
    }
  }

  // Returns why the stream counts as stalled, or null if it does not.
  [[nodiscard]] const char* StallReason() const {
    if (is_file_) return nullptr;
    if (Steady::now() - last_packet_ > kStallTimeout) return "no video has come for 10 s";
    return Steady::now() - last_frame_ > kDecodeTimeout ? "its video does not decode" : nullptr;
  }

  // Lets a device use its own format. The first attempt asks for MJPEG, which needs no encoding to
  // be recorded.
  void AllowAnyFormat() { request_mjpeg_ = false; }
  [[nodiscard]] bool started() const { return last_time_.has_value(); }

 private:
  using Steady = std::chrono::steady_clock;

  // Returns the frame rate, or nullopt until it is known.
  [[nodiscard]] std::optional<double> RateOf(const VideoReader& frames, Time elapsed) const {
    if (is_file_ || frames.info().has_time_stamps) return frames.info().frame_rate;
    if (elapsed < kRateMeasurementTime) return std::nullopt;
    return static_cast<double>(frames.frames_decoded() - 1) / Seconds(elapsed);
  }

  LiveInput MakeLiveInput() {
    LiveInput live_input{
        .interrupted = [this] { return stop_.stop_requested() || StallReason() != nullptr; },
        .on_packet = [this](AVPacket& packet,
                            const PacketReader& reader) { return OnPacket(packet, reader); }};
    if (source_.url) {
      live_input.url = source_.url->Encoded();
      live_input.options = {
          {"protocol_whitelist", "rtsp,rtsps,rtp,http,https,tcp,tls"},
          {"rtsp_transport", "tcp"},
          {"allowed_media_types", "video"},
          {"http_proxy", ""},  // A proxy from the environment would see the password.
          {"analyzeduration", "1000000"},
          {"fpsprobesize", source_.url->scheme.starts_with("rtsp") ? "5" : "0"}};
    } else if (!is_file_) {
      static std::once_flag once;
      std::call_once(once, avdevice_register_all);
      live_input.url = source_.path;
      live_input.format = av_find_input_format("video4linux2");
      if (request_mjpeg_) live_input.options = {{"input_format", "mjpeg"}};
    }
    return live_input;
  }

  Time TimeOf(const AVPacket& packet, const MediaInfo& info) {
    if (is_file_) {
      if (!origin_) origin_ = clock_.Now();
      const Time time = *origin_ + Time(packet.dts);
      if (time > clock_.Now()) clock_.Sleep(time - clock_.Now(), stop_);
      return time;
    }
    const Time now = clock_.Now();
    if (info.has_time_stamps) return mapper_.ToClockTime(Time(packet.dts), now);
    if (last_time_ && *last_time_ - now > kMaxDrift)
      throw std::runtime_error("the clock was set back");
    return std::max(now, last_time_.value_or(Time{}) + kMinStep);
  }

  bool OnPacket(AVPacket& packet, const PacketReader& reader) {
    if (packets_to_skip_ > 0) {
      --packets_to_skip_;
      return false;
    }
    last_packet_ = Steady::now();
    if (!last_time_) format_ = FormatOf(*reader.stream().codecpar);
    const Time reordering(packet.pts == AV_NOPTS_VALUE ? 0 : packet.pts - packet.dts);
    const Time time = TimeOf(packet, reader.info());
    last_time_ = time;
    packet.dts = time.count();
    packet.pts = (time + std::min(reordering, kMaxDrift)).count();
    if (sinks_.on_bytes) sinks_.on_bytes(packet.size);
    if (!format_ || !sinks_.on_packet) return true;
    sinks_.on_packet(*format_, {.decode_time = time,
                                .presentation_time = Time(packet.pts),
                                .key = (packet.flags & AV_PKT_FLAG_KEY) != 0,
                                .bytes = {packet.data, packet.data + packet.size}});
    return true;
  }

  static std::optional<Segment::Format> FormatOf(const AVCodecParameters& video) {
    const auto* codec = std::ranges::find(kSegmentCodecs, video.codec_id);
    if (codec == kSegmentCodecs.end()) return std::nullopt;
    return Segment::Format{.codec = static_cast<Segment::Codec>(codec - kSegmentCodecs.begin()),
                           .width = video.width,
                           .height = video.height,
                           .extradata = {video.extradata, video.extradata + video.extradata_size}};
  }

  void RecordAsJpeg(const Frame& frame) const {
    const Image image = ToImage(frame, kMaxRecordedSidePx);
    sinks_.on_packet({.width = image.width, .height = image.height},
                     {.decode_time = frame.time,
                      .presentation_time = frame.time,
                      .key = true,
                      .bytes = EncodeJpeg(image)});
  }

  const LiveSource& source_;
  bool is_file_;
  Clock& clock_;
  const std::stop_token& stop_;
  const StreamSinks& sinks_;
  bool request_mjpeg_ = true;
  TimeStampMapper mapper_;
  std::optional<Time> origin_;
  Time joined_{};
  int64_t packets_to_skip_ = 0;
  std::optional<Time> last_time_;
  // This is unset if the stream's packets cannot go in a clip.
  std::optional<Segment::Format> format_;
  Steady::time_point last_packet_ = Steady::now();
  Steady::time_point last_frame_ = Steady::now();
};

}  // namespace

void PlayLive(const LiveSource& source, double fps, Clock& clock, const std::stop_token& stop,
              const StreamSinks& sinks, const std::optional<FilePlayback>& playback) {
  Player player(source, clock, stop, sinks);
  if (playback && source.IsFile()) player.ResumeFile(*playback);
  for (bool may_retry = source.IsDevice();; may_retry = false) {
    try {
      player.Play(fps);
      if (source.IsFile()) return;
      throw std::runtime_error("the stream has ended");
    } catch (const std::runtime_error&) {
      if (stop.stop_requested()) return;
      if (const char* stall = player.StallReason()) throw std::runtime_error(stall);
      if (!may_retry || player.started()) throw;
      player.AllowAnyFormat();
    }
  }
}

}  // namespace eyelid::video
