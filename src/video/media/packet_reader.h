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
  Owned<AVPacket> data;  // The packet, stamped in media time.
  int64_t number = 0;

  [[nodiscard]] bool IsKey() const { return (data->flags & AV_PKT_FLAG_KEY) != 0; }
  [[nodiscard]] Time DecodeTime() const { return Time(data->dts); }
  [[nodiscard]] Time PresentationTime() const {
    return Time(data->pts == AV_NOPTS_VALUE ? data->dts : data->pts);
  }
};

class PacketReader;

// The settings that make a PacketReader live. A live reader keeps no past packets, and cannot use
// MoveTo().
struct LiveInput {
  std::string url;  // The stream's URL, or empty to read the path as an ordinary file.
  const AVInputFormat* format = nullptr;
  std::map<std::string, std::string> options;
  std::function<bool()> interrupted;
  // Receives each packet as it arrives, and may change its time stamps. Returns whether to keep it.
  std::function<bool(AVPacket&, const PacketReader&)> on_packet;
};

// Reads one file's compressed video, on a time line that starts at zero and never runs backwards.
//
// It never seeks. Many recorders write files whose index or clock cannot be trusted, and reading
// packets costs under a hundredth of decoding them. A ring of recent packets allows short steps
// back; a longer one reads the file again.
class PacketReader {
 public:
  // Throws std::runtime_error with the cause.
  explicit PacketReader(std::filesystem::path path, std::optional<LiveInput> live_input = {});
  PacketReader(const PacketReader&) = delete;
  PacketReader& operator=(const PacketReader&) = delete;

  // Returns the next packet, or null at the end. It is valid until the next call.
  const Packet* Next();
  // Makes Next() continue from the last keyframe shown at or before `time`.
  void MoveTo(Time time);

  [[nodiscard]] const MediaInfo& info() const { return info_; }
  [[nodiscard]] bool live() const { return live_input_.has_value(); }
  [[nodiscard]] const AVStream& stream() const { return *stream_; }
  // Returns why reading stopped before the end of the file, or an empty string.
  [[nodiscard]] const std::string& read_error() const { return read_error_; }

 private:
  void Open();
  void OpenFile();
  void Connect(LiveInput& live_input);
  int Read(AVPacket& packet);
  Owned<AVPacket> ReadVideo();
  Owned<AVPacket> ReadWithRepairedStamp();
  bool ReadIntoRing();
  void StartTimeLine(const AVPacket& packet, bool has_pts, bool has_dts);
  void Restamp(AVPacket& packet);
  void TrimRing();

  std::filesystem::path path_;
  std::optional<LiveInput> live_input_;
  Owned<AVFormatContext> context_;
  AVStream* stream_ = nullptr;
  MediaInfo info_;
  std::string read_error_;

  int64_t packets_read_ = 0;
  int64_t shift_us_ = 0;
  int64_t last_dts_us_ = 0;
  int64_t last_stamp_us_ = 0;  // The last decode stamp as the file has it, before restamping.
  int repeats_ = 0;            // How many times in a row that stamp has been repeated.
  Owned<AVPacket> ahead_;

  std::deque<Packet> ring_;
  size_t ring_bytes_ = 0;
  size_t cursor_ = 0;
};

}  // namespace eyelid::video
