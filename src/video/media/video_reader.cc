#include "video/media/video_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "video/media/packet_filter.h"
#include "video/media/packet_reader.h"

extern "C" {
#include <libavutil/display.h>
}

namespace eyelid::video {
namespace {

// Stated durations are loose by a few frames, so a smaller shortfall proves nothing.
constexpr Time kDurationSlack = 500ms;
constexpr int kDurationSlackFrames = 5;
// Each further thread delays a live frame by one more frame, and one thread keeps up with this
// size.
constexpr int64_t kMaxPixelsForOneThread = int64_t{1920} * 1088;

void Orient(const AVStream& stream, Frame& frame) {
  std::array<int32_t, 9> matrix{};
  const AVFrameSideData* own =
      av_frame_get_side_data(frame.pixels.get(), AV_FRAME_DATA_DISPLAYMATRIX);
  const AVPacketSideData* shared =
      av_packet_side_data_get(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data,
                              AV_PKT_DATA_DISPLAYMATRIX);
  if (own != nullptr && own->size >= sizeof(matrix)) {
    std::memcpy(matrix.data(), own->data, sizeof(matrix));
  } else if (shared != nullptr && shared->size >= sizeof(matrix)) {
    std::memcpy(matrix.data(), shared->data, sizeof(matrix));
  } else {
    return;
  }
  frame.mirrored = int64_t{matrix[0]} * matrix[4] < int64_t{matrix[1]} * matrix[3];
  av_display_matrix_flip(matrix.data(), frame.mirrored ? 1 : 0, 0);
  const double clockwise_degrees = -av_display_rotation_get(matrix.data());
  if (std::isfinite(clockwise_degrees)) {
    frame.quarter_turns = static_cast<int>(std::lround(clockwise_degrees / 90) + 4) % 4;
  }
}

std::optional<WallClock> ExifClock(const AVFrame& frame) {
  for (const char* key : {"ExifIFD/DateTimeOriginal", "DateTime"}) {
    const AVDictionaryEntry* entry = av_dict_get(frame.metadata, key, nullptr, 0);
    if (entry == nullptr) continue;
    if (auto clock = FindWallClock(entry->value)) return clock;
  }
  return std::nullopt;
}

// FFmpeg decodes what there is of a JPEG without complaint. Compressed data never holds a marker,
// so the picture is whole if an end marker follows the start of its last scan.
bool IsCutShortJpeg(const AVPacket& packet) {
  const std::string_view bytes(reinterpret_cast<const char*>(packet.data), packet.size);
  constexpr std::string_view kStartOfScan("\xff\xda\x00", 3);
  return bytes.find("\xff\xd9", bytes.rfind(kStartOfScan)) == std::string_view::npos;
}

}  // namespace

class VideoReader::Decoder {
 public:
  Decoder(const std::filesystem::path& path, std::optional<LiveInput> live_input)
      : packets_(path, std::move(live_input)), info_(packets_.info()) {
    const AVCodecParameters& parameters = *packets_.stream().codecpar;
    const bool one_thread_suffices =
        packets_.live() && int64_t{parameters.width} * parameters.height <= kMaxPixelsForOneThread;
    context_ = OpenDecoder(parameters, !info_.is_picture && !one_thread_suffices);
  }

  void SkipUnsampledFrames(double fps, bool skim) {
    if (PacketFilter::Supports(packets_)) filter_.emplace(packets_, fps, skim);
  }

  std::optional<Frame> Next() {
    while (std::optional<Frame> frame = NextShown()) {
      if (frame->pixels) ++frames_decoded_;
      last_time_ = frame->time;
      frame->number = next_number_++;
      if (frame->time >= skip_until_) return frame;
    }
    ended_ = true;
    if (!packets_.read_error().empty()) {
      if (packets_.live()) throw std::runtime_error(packets_.read_error());
      throw std::runtime_error(fmt::format("it could not be read past {:.1f} s: {}",
                                           Seconds(last_time_.value_or(Time{})),
                                           packets_.read_error()));
    }
    return std::nullopt;
  }

  void MoveTo(Time time) {
    filter_.reset();
    decoded_.reset();
    packets_.MoveTo(time);
    avcodec_flush_buffers(context_.get());
    skip_until_ = time;
    last_time_.reset();
    fresh_start_ = true;
    draining_ = ended_ = false;
  }

  [[nodiscard]] const MediaInfo& info() const { return info_; }
  [[nodiscard]] int64_t frames_decoded() const { return frames_decoded_; }

  [[nodiscard]] std::vector<std::string> Warnings() const {
    std::vector<std::string> warnings;
    if (info_.is_picture) {
      if (first_damage_) warnings.emplace_back("it is damaged or cut short; what decodes was used");
      return warnings;
    }
    if (!info_.has_time_stamps) {
      warnings.push_back(fmt::format("it has no time stamps; times assume {:.4g} frames a second",
                                     info_.frame_rate));
    }
    const Time end = last_time_.value_or(Time{});
    // The decoder runs ahead, and may have met damage past the part that was wanted.
    if (first_damage_ && (ended_ || *first_damage_ <= end)) {
      warnings.push_back(fmt::format("it is damaged, first near {}; what decodes was used",
                                     FormatOffset(*first_damage_)));
    }
    const Time slack = std::max(kDurationSlack, kDurationSlackFrames * Interval());
    if (ended_ && end + slack < info_.duration) {
      warnings.push_back(
          fmt::format("its end is missing: the pictures stop at {:.1f} s of {:.1f} s", Seconds(end),
                      Seconds(info_.duration)));
    }
    return warnings;
  }

 private:
  [[nodiscard]] Time Interval() const { return FromSeconds(1 / info_.frame_rate); }

  void RecordDamage(Time not_before = {}) {
    if (!first_damage_) first_damage_ = std::max(not_before, last_time_.value_or(Time{}));
  }

  [[nodiscard]] Time TimeOf(const AVFrame& pixels) const {
    if (!info_.has_time_stamps && !packets_.live()) {
      return FromSeconds(static_cast<double>(next_number_) / info_.frame_rate);
    }
    // FFmpeg's best-effort stamp may come from a later packet, which is far later if packets were
    // skipped.
    const bool filtered = filter_ && filter_->has_skipped() && pixels.pts != AV_NOPTS_VALUE;
    // A missing stamp (AV_NOPTS_VALUE) becomes Time::min().
    const Time stamp(filtered ? pixels.pts : pixels.best_effort_timestamp);
    if (!last_time_) return std::max(stamp, Time{});
    return stamp > *last_time_ ? stamp : *last_time_ + Interval();
  }

  // Returns the next frame in presentation order, whether it was decoded or skipped.
  std::optional<Frame> NextShown() {
    if (!decoded_) decoded_ = Decode();
    const Time next = decoded_ ? Time(decoded_->pts) : Time::max();
    if (const auto skipped = filter_ ? filter_->TakeSkipped(next) : std::nullopt) {
      Frame frame{.time = std::max(skipped->time, last_time_.value_or(Time{}) + Time(1)),
                  .quarter_turns = last_decoded_.quarter_turns,
                  .mirrored = last_decoded_.mirrored};
      // A frame counts as skimmed only if its keyframe has decoded, since no other picture can
      // stand in for it.
      if (skipped->group && frames_decoded_ > 0 && last_decoded_.time >= skipped->keyframe)
        frame.skimmed = {skipped->group, skipped->time};
      return frame;
    }
    if (!decoded_) return std::nullopt;
    if (decoded_->decode_error_flags != 0 || (decoded_->flags & AV_FRAME_FLAG_CORRUPT) != 0)
      RecordDamage();
    if (info_.is_picture) {
      if (const auto clock = ExifClock(*decoded_)) info_.start = clock;
    }
    if (packets_.stream().sample_aspect_ratio.num > 0)
      decoded_->sample_aspect_ratio = packets_.stream().sample_aspect_ratio;
    Frame frame{.time = TimeOf(*decoded_)};
    frame.pixels = std::move(decoded_);
    Orient(packets_.stream(), frame);
    last_decoded_ = frame;
    last_decoded_.pixels.reset();
    return frame;
  }

  Owned<AVFrame> Decode() {
    // A decoder that fails while draining may never report its end.
    constexpr int kMaxDrainErrors = 32;
    Owned<AVFrame> pixels(av_frame_alloc());
    for (int drain_errors = 0; drain_errors < kMaxDrainErrors;) {
      const int status = avcodec_receive_frame(context_.get(), pixels.get());
      if (status >= 0) return pixels;
      if (status == AVERROR_EOF) break;
      if (status != AVERROR(EAGAIN)) RecordDamage();
      if (draining_) {
        ++drain_errors;
      } else if (status == AVERROR(EAGAIN)) {
        SendPacket();
      }
    }
    return nullptr;
  }

  void SendPacket() {
    const Packet* packet = filter_ ? filter_->Next() : packets_.Next();
    draining_ = packet == nullptr;
    if (packet != nullptr) {
      if (std::exchange(fresh_start_, false)) next_number_ = packet->number;
      const bool jpeg = info_.is_picture && context_->codec_id == AV_CODEC_ID_MJPEG;
      if ((packet->data->flags & AV_PKT_FLAG_CORRUPT) != 0 ||
          (jpeg && IsCutShortJpeg(*packet->data))) {
        RecordDamage(packet->PresentationTime());
      }
    }
    if (avcodec_send_packet(context_.get(), draining_ ? nullptr : packet->data.get()) < 0) {
      RecordDamage();
    }
  }

  PacketReader packets_;
  MediaInfo info_;
  std::optional<PacketFilter> filter_;
  Owned<AVCodecContext> context_;
  Owned<AVFrame> decoded_;  // A frame that is decoded but not yet returned.
  Frame last_decoded_;      // The last decoded frame, without its pixels.
  int64_t frames_decoded_ = 0;
  int64_t next_number_ = 0;
  std::optional<Time> last_time_;
  Time skip_until_{};
  bool fresh_start_ = true;
  bool draining_ = false;
  bool ended_ = false;
  std::optional<Time> first_damage_;
};

VideoReader::VideoReader(const std::filesystem::path& path)
    : decoder_(std::make_unique<Decoder>(path, std::nullopt)) {}
VideoReader::VideoReader(const std::filesystem::path& path, LiveInput live_input)
    : decoder_(std::make_unique<Decoder>(path, std::move(live_input))) {}
VideoReader::~VideoReader() = default;

std::optional<Frame> VideoReader::Next() { return decoder_->Next(); }
void VideoReader::SkipUnsampledFrames(double fps, bool skim) {
  decoder_->SkipUnsampledFrames(fps, skim);
}
void VideoReader::MoveTo(Time time) { decoder_->MoveTo(time); }
const MediaInfo& VideoReader::info() const { return decoder_->info(); }
int64_t VideoReader::frames_decoded() const { return decoder_->frames_decoded(); }
std::vector<std::string> VideoReader::Warnings() const { return decoder_->Warnings(); }

}  // namespace eyelid::video
