#pragma once

// Heavy: include this from .cc files only.

#include <deque>
#include <functional>
#include <map>
#include <optional>

#include "video/media/ffmpeg.h"
#include "video/media/media_info.h"

namespace eyelid::video {

struct Packet {
  Owned<AVPacket> data;  // Stamped in media time.
  int64_t number = 0;

  [[nodiscard]] bool IsKey() const { return (data->flags & AV_PKT_FLAG_KEY) != 0; }
  [[nodiscard]] Time DecodeTime() const { return Time(data->dts); }
  [[nodiscard]] Time PresentationTime() const {
    return Time(data->pts == AV_NOPTS_VALUE ? data->dts : data->pts);
  }
};

class PacketReader;

// What makes a reader live. It then keeps no packets, and cannot move.
struct LiveInput {
  std::string url;  // Empty to read the path as any other file.
  const AVInputFormat* format = nullptr;
  std::map<std::string, std::string> options;
  std::function<bool()> interrupted;
  // Is shown each packet as it comes, and may stamp it anew. It returns whether to keep it.
  std::function<bool(AVPacket&, const PacketReader&)> on_packet;
};

// The compressed video of one file, on a time line that starts at zero and never runs backwards.
//
// It never seeks. Many recorders write files whose index or clock cannot be trusted, and reading
// packets costs under a hundredth of decoding them. A ring of recent packets allows short steps
// back; a longer one reads the file again.
class PacketReader {
 public:
  // Throws std::runtime_error with the cause.
  explicit PacketReader(std::filesystem::path path, std::optional<LiveInput> feed = {});
  PacketReader(const PacketReader&) = delete;
  PacketReader& operator=(const PacketReader&) = delete;

  // Null at the end. Valid until the next call.
  const Packet* Next();
  // Makes Next() continue from the last keyframe shown at or before `time`.
  void MoveTo(Time time);

  [[nodiscard]] const MediaInfo& info() const { return info_; }
  [[nodiscard]] bool live() const { return feed_.has_value(); }
  [[nodiscard]] const AVStream& stream() const { return *stream_; }
  // Why reading stopped before the end of the file, if it did.
  [[nodiscard]] const std::string& read_error() const { return read_error_; }

 private:
  void Open();
  void OpenFile();
  void Connect(LiveInput& feed);
  int Read(AVPacket& packet);
  Owned<AVPacket> ReadVideo();
  Owned<AVPacket> ReadWithRepairedStamp();
  bool ReadIntoRing();
  void StartTimeLine(const AVPacket& packet, bool has_pts, bool has_dts);
  void Restamp(AVPacket& packet);
  void TrimRing();

  std::filesystem::path path_;
  std::optional<LiveInput> feed_;
  Owned<AVFormatContext> context_;
  AVStream* stream_ = nullptr;
  MediaInfo info_;
  std::string read_error_;

  int64_t packets_read_ = 0;
  int64_t shift_us_ = 0;
  int64_t last_dts_us_ = 0;
  int64_t last_stamp_us_ = 0;  // The same, as the file has it.
  int repeats_ = 0;            // Of that.
  Owned<AVPacket> ahead_;

  std::deque<Packet> ring_;
  size_t ring_bytes_ = 0;
  size_t cursor_ = 0;
};

}  // namespace eyelid::video
