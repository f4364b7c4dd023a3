#include "video/media/packet_reader.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <thread>

#include "video/media/frigate_path.h"

namespace eyelid::video {
namespace {

// This is long enough that a clip's lead-in, which may overlap the clip before, is still in the
// ring.
constexpr Time kRingLength = 10s;
constexpr size_t kMaxRingBytes = 64 << 20;
constexpr double kAssumedFrameRate = 25;  // FFmpeg assumes the same for bare streams.
constexpr double kMinFrameRate = 1e-4;
// A time stamp further than this ahead of the last comes from a clock being set, or from damage,
// and is not a gap.
constexpr Time kMaxGap = std::chrono::days(31);

// The valid range leaves room to add and subtract time stamps, and excludes AV_NOPTS_VALUE.
bool IsStamp(int64_t stamp) { return stamp > INT64_MIN / 8 && stamp < INT64_MAX / 8; }

bool IsPicture(const AVFormatContext& context) {
  const std::string_view format = context.iformat->name;
  const AVDictionaryEntry* entry = av_dict_get(context.metadata, "major_brand", nullptr, 0);
  const std::string_view brand = entry != nullptr ? entry->value : "";
  return format == "image2" || format.ends_with("_pipe") || brand == "avif" || brand == "mif1" ||
         brand.starts_with("hei");
}

// These formats hold no video, but name other files or hosts that do.
constexpr const char* kPlaylists = "concat,dash,hls,imf,sdp";
// This is more JPEGs than one picture and its embedded previews amount to.
constexpr int kMinJpegsInVideo = 5;
// A time stamp that is out of order with its neighbours by more than this is damaged.
constexpr Time kMinOutlierDistance = 1s;
// If a time stamp repeats more often than this, the frames are not copies: the clock is coarse, or
// has stopped.
constexpr int kMaxRepeats = 2;

// Returns null on failure, with the cause in `status`.
Owned<AVFormatContext> OpenAs(const std::filesystem::path& path, const AVInputFormat* format,
                              int& status) {
  AVDictionary* options = nullptr;
  av_dict_set(&options, "protocol_whitelist", "file", 0);
  av_dict_set(&options, "pattern_type", "none", 0);  // "100%d.jpg" is one file.
  AVFormatContext* context = nullptr;
  status = avformat_open_input(&context, FileUrl(path).c_str(), format, &options);
  av_dict_free(&options);
  return Owned<AVFormatContext>(context);
}

// Motion JPEG begins just like one JPEG with previews after it, so this looks for several JPEGs of
// similar size.
bool HoldsManyJpegs(const std::filesystem::path& path) {
  if (av_match_ext(path.c_str(), "mjpeg,mjpg") != 0) return true;
  int status = 0;
  const Owned<AVFormatContext> context = OpenAs(path, av_find_input_format("mjpeg"), status);
  const Owned<AVPacket> packet(av_packet_alloc());
  int count = 0;
  for (int first_size = 0;
       context && count < kMinJpegsInVideo && av_read_frame(context.get(), packet.get()) >= 0;) {
    if (count == 0) first_size = packet->size;
    const bool alike = packet->size > first_size / 2 && packet->size / 2 < first_size;
    av_packet_unref(packet.get());
    if (!alike) break;
    ++count;
  }
  return count == kMinJpegsInVideo;
}

// Detects the format from the file's content. Null leaves the choice to FFmpeg, which also uses the
// name.
const AVInputFormat* FormatOf(const std::filesystem::path& path) {
  const AVInputFormat* format = SniffFormat(path);
  if (format == nullptr) return nullptr;
  if (av_match_name(format->name, kPlaylists) != 0)
    throw std::runtime_error(
        "it is a playlist, and holds no video itself: scan the files that it lists");
  if (av_match_name(format->name, "jpeg_pipe,mjpeg") == 0) return format;
  return av_find_input_format(HoldsManyJpegs(path) ? "mjpeg" : "jpeg_pipe");
}

std::string WhyUnopenable(const std::filesystem::path& path, int status) {
  std::error_code ignored;
  if (std::filesystem::file_size(path, ignored) == 0) return "the file is empty";
  if (status == AVERROR_INVALIDDATA || status == AVERROR_EOF) {
    return "not a readable video or picture: the format is unknown, or the recording was cut off "
           "before its index was written";
  }
  return ErrorText(status);
}

AVStream* FindVideo(const AVFormatContext& context) {
  AVStream* largest = nullptr;
  const auto area = [](const AVStream* stream) {
    return int64_t{stream->codecpar->width} * stream->codecpar->height;
  };
  for (unsigned i = 0; i < context.nb_streams; ++i) {
    AVStream* stream = context.streams[i];
    if (stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
        (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0 &&
        (largest == nullptr || area(stream) > area(largest))) {
      largest = stream;
    }
  }
  return largest;
}

MediaInfo Describe(const std::filesystem::path& path, AVFormatContext& context, AVStream& stream) {
  MediaInfo info{.is_picture = IsPicture(context),
                 .has_time_stamps = (context.iformat->flags & AVFMT_NOTIMESTAMPS) == 0};
  // A bare stream's average rate is only the demuxer's default, so the rate in its own headers is
  // used.
  const AVRational stated =
      info.has_time_stamps ? stream.avg_frame_rate : stream.codecpar->framerate;
  info.frame_rate = av_q2d(
      stated.num > 0 && stated.den > 0 ? stated : av_guess_frame_rate(&context, &stream, nullptr));
  if (!(info.frame_rate > kMinFrameRate && info.frame_rate < kMicroseconds.den)) {
    info.frame_rate = kAssumedFrameRate;
  }
  if (!info.is_picture && context.duration_estimation_method != AVFMT_DURATION_FROM_BITRATE) {
    const int64_t length_us = stream.duration > 0
                                  ? av_rescale_q(stream.duration, stream.time_base, kMicroseconds)
                                  : context.duration;
    info.duration = Time(std::max<int64_t>(length_us, 0));
  }
  // The file's name comes first, since it survives editing and export, which rewrite the
  // container's date.
  info.start = FindWallClock(path.stem().string());
  if (!info.start) info.start = FrigateClock(path);
  const AVDictionaryEntry* created = av_dict_get(context.metadata, "creation_time", nullptr, 0);
  if (!info.start && created != nullptr) {
    info.start = FindWallClock(created->value);
    info.start_may_be_local = true;
  }
  if (!info.has_time_stamps || stream.start_time == AV_NOPTS_VALUE) return info;
  const Time first(av_rescale_q(stream.start_time, stream.time_base, kMicroseconds));
  if (first < Time{} || first > Time::max() / 8) return info;
  info.first_stamp = first;
  // Dahua's recorders stamp each frame with their wall clock.
  if (!info.start && context.iformat->name == std::string_view("dhav"))
    info.start = FindWallClock(FormatWallClock(WallClock() + first));
  return info;
}

}  // namespace

PacketReader::PacketReader(std::filesystem::path path, std::optional<LiveInput> live_input)
    : path_(std::move(path)), live_input_(std::move(live_input)) {
  Open();
}

void PacketReader::Connect(LiveInput& live_input) {
  AVDictionary* options = nullptr;
  for (const auto& [key, value] : live_input.options)
    av_dict_set(&options, key.c_str(), value.c_str(), 0);
  AVFormatContext* context = avformat_alloc_context();
  context->interrupt_callback = {
      .callback =
          [](void* opaque) { return static_cast<LiveInput*>(opaque)->interrupted() ? 1 : 0; },
      .opaque = &live_input};
  // A device ignores the interrupt callback while it blocks.
  if (live_input.format != nullptr) context->flags |= AVFMT_FLAG_NONBLOCK;
  const int status =
      avformat_open_input(&context, live_input.url.c_str(), live_input.format, &options);
  av_dict_free(&options);
  if (status < 0) throw std::runtime_error(ErrorText(status));
  context_.reset(context);
}

void PacketReader::OpenFile() {
  int status = 0;
  context_ = OpenAs(path_, FormatOf(path_), status);
  if (!context_) throw std::runtime_error(WhyUnopenable(path_, status));
}

void PacketReader::Open() {
  SilenceFfmpeg();
  if (live_input_ && !live_input_->url.empty()) {
    Connect(*live_input_);
  } else {
    OpenFile();
  }
  AVFormatContext* context = context_.get();
  // For a picture, probing the streams would decode it a second time and find nothing that is
  // needed.
  if (!IsPicture(*context)) {
    Check(avformat_find_stream_info(context, nullptr), "its streams cannot be read");
  }
  if (IsPicture(*context) && context->nb_stream_groups > 0) {
    throw std::runtime_error("pictures stored as tiles cannot be read: convert it to JPEG");
  }
  stream_ = FindVideo(*context);
  // FFmpeg offers to render text files as video.
  if (stream_ == nullptr || stream_->codecpar->codec_id == AV_CODEC_ID_ANSI) {
    throw std::runtime_error("it holds no video or picture");
  }
  info_ = Describe(path_, *context, *stream_);
  packets_read_ = 0;
  ahead_.reset();
  ring_.clear();
  ring_bytes_ = cursor_ = 0;
}

void PacketReader::StartTimeLine(const AVPacket& packet, bool has_pts, bool has_dts) {
  const int64_t interval_us = FromSeconds(1 / info_.frame_rate).count();
  const int64_t start =
      av_rescale_q_rnd(stream_->start_time, stream_->time_base, kMicroseconds,
                       static_cast<AVRounding>(AV_ROUND_NEAR_INF | AV_ROUND_PASS_MINMAX));
  shift_us_ = 0;
  if (has_pts || has_dts) shift_us_ = -(has_pts ? packet.pts : packet.dts);
  // An edit list can start the video after its first packet.
  if (has_pts && IsStamp(start) && start > packet.pts) shift_us_ = -start;
  // Matroska leaves the first decode stamps out when frames are reordered.
  last_dts_us_ = has_dts ? packet.dts + shift_us_ - interval_us
                         : -interval_us * (1 + (has_pts ? stream_->codecpar->video_delay : 0));
}

void PacketReader::Restamp(AVPacket& packet) {
  const int64_t interval_us = FromSeconds(1 / info_.frame_rate).count();
  const auto usable = [&](int64_t stamp) { return info_.has_time_stamps && IsStamp(stamp); };
  const bool has_pts = usable(packet.pts);
  const bool has_dts = usable(packet.dts);
  if (packets_read_ == 0) StartTimeLine(packet, has_pts, has_dts);
  repeats_ = has_dts && packets_read_ > 0 && packet.dts == last_stamp_us_ ? repeats_ + 1 : 0;
  last_stamp_us_ = packet.dts;
  if (has_dts) {
    const int64_t step_us = packet.dts + shift_us_ - last_dts_us_;
    if (repeats_ == 0 && (step_us <= -interval_us || step_us > kMaxGap.count())) {
      shift_us_ += interval_us - step_us;
    }
  }
  // Decode stamps that repeat are nudged apart, since MP4 needs them to rise.
  constexpr int64_t kMinStepUs = 100;
  packet.dts = std::max(has_dts ? packet.dts + shift_us_ : last_dts_us_ + interval_us,
                        last_dts_us_ + (repeats_ > kMaxRepeats ? interval_us : kMinStepUs));
  packet.pts = has_pts ? std::max(packet.pts + shift_us_, packet.dts) : AV_NOPTS_VALUE;
  last_dts_us_ = packet.dts;
}

int PacketReader::Read(AVPacket& packet) {
  constexpr Time kDevicePoll = 10ms;
  int status = av_read_frame(context_.get(), &packet);
  while (live_input_ && status == AVERROR(EAGAIN) && !live_input_->interrupted()) {
    std::this_thread::sleep_for(kDevicePoll);
    status = av_read_frame(context_.get(), &packet);
  }
  return live_input_ && live_input_->interrupted() ? AVERROR_EXIT : status;
}

Owned<AVPacket> PacketReader::ReadVideo() {
  Owned<AVPacket> packet(av_packet_alloc());
  do {
    av_packet_unref(packet.get());
    if (const int status = Read(*packet); status < 0) {
      if (status != AVERROR_EOF) read_error_ = ErrorText(status);
      return nullptr;
    }
  } while (packet->stream_index != stream_->index || packet->size == 0);
  av_packet_rescale_ts(packet.get(), stream_->time_base, kMicroseconds);
  return packet;
}

// Replaces an outlying time stamp with the midpoint of its neighbours. One damaged stamp would
// otherwise shift all that follow it.
Owned<AVPacket> PacketReader::ReadWithRepairedStamp() {
  Owned<AVPacket> packet = ahead_ ? std::move(ahead_) : ReadVideo();
  if (!packet || live_input_) return packet;
  ahead_ = ReadVideo();
  if (packets_read_ == 0 || !ahead_ || !IsStamp(last_stamp_us_) || !IsStamp(packet->dts) ||
      !IsStamp(ahead_->dts) || ahead_->dts < last_stamp_us_)
    return packet;
  if (packet->dts < last_stamp_us_ - kMinOutlierDistance.count() ||
      packet->dts > ahead_->dts + kMinOutlierDistance.count()) {
    const int64_t repaired = std::midpoint(last_stamp_us_, ahead_->dts);
    if (IsStamp(packet->pts)) packet->pts += repaired - packet->dts;
    packet->dts = repaired;
  }
  return packet;
}

bool PacketReader::ReadIntoRing() {
  Owned<AVPacket> packet;
  for (bool kept = false; !kept;) {
    packet = ReadWithRepairedStamp();
    if (!packet) return false;
    Restamp(*packet);
    kept = !live_input_ || live_input_->on_packet(*packet, *this);
    if (!kept) ++packets_read_;
  }
  if (live_input_) {
    ring_.clear();
    ring_bytes_ = cursor_ = 0;
  }
  ring_bytes_ += packet->size;
  ring_.push_back({.data = std::move(packet), .number = packets_read_++});
  return true;
}

void PacketReader::TrimRing() {
  while (cursor_ > 1) {
    const auto read = ring_.begin() + static_cast<ptrdiff_t>(cursor_);
    const auto second_key = std::find_if(ring_.begin() + 1, read, std::mem_fn(&Packet::IsKey));
    const bool stale =
        second_key != read && second_key->DecodeTime() < (read - 1)->DecodeTime() - kRingLength;
    if (!stale && ring_bytes_ <= kMaxRingBytes) return;
    const auto end = second_key != read ? second_key : ring_.begin() + 1;
    std::for_each(ring_.begin(), end, [&](const Packet& old) { ring_bytes_ -= old.data->size; });
    cursor_ -= end - ring_.begin();
    ring_.erase(ring_.begin(), end);
  }
}

const Packet* PacketReader::Next() {
  if (cursor_ == ring_.size() && !ReadIntoRing()) return nullptr;
  const bool starts_group = ring_[cursor_++].IsKey();
  if (starts_group || ring_bytes_ > kMaxRingBytes) TrimRing();
  return &ring_[cursor_ - 1];
}

void PacketReader::MoveTo(Time time) {
  if (!ring_.empty() && ring_.front().number > 0 && ring_.front().PresentationTime() > time) Open();
  while ((ring_.empty() || ring_.back().DecodeTime() <= time) && ReadIntoRing()) {
    // Beyond `time` there may be a gap, after which the keyframe that we want would look stale.
    if (ring_.back().DecodeTime() > time) break;
    cursor_ = ring_.size() - 1;
    Next();
  }
  cursor_ = 0;
  for (size_t i = 0; i < ring_.size(); ++i) {
    if (ring_[i].IsKey() && ring_[i].PresentationTime() <= time) cursor_ = i;
  }
}

}  // namespace eyelid::video
