#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/time.h"

namespace eyelid::video {

class Mp4File;

// A few seconds of a live stream, still compressed as it arrived. Clips are made from segments.
struct Segment {
  // These values are sent between camera and hub, so they must not change.
  enum class Codec : uint8_t { kH264, kH265, kMpeg4, kJpeg };
  struct Format {
    Codec codec = Codec::kJpeg;
    int width = 0;  // The width, or zero if it is not known.
    int height = 0;
    std::string extradata;  // The codec's configuration, such as H.264's parameter sets.

    bool operator==(const Format&) const = default;
  };
  struct Packet {
    Time decode_time{};
    Time presentation_time{};
    bool key = false;
    std::string bytes;
  };

  Format format;
  std::vector<Packet> packets;  // There is always at least one packet.

  [[nodiscard]] TimeSpan Span() const {
    return {.start = packets.front().decode_time, .end = packets.back().decode_time};
  }
};

// Joins segments of one format into an MP4 file, from the first keyframe on. Failures throw
// std::runtime_error.
class SegmentWriter {
 public:
  SegmentWriter(const std::filesystem::path& path, Segment::Format format);
  ~SegmentWriter();

  void Write(const Segment& segment, Time until);
  // Returns the time span that the file covers, or nullopt if there was no keyframe.
  std::optional<TimeSpan> Finish();

  [[nodiscard]] const Segment::Format& format() const { return format_; }

 private:
  Segment::Format format_;
  std::unique_ptr<Mp4File> file_;
  std::optional<TimeSpan> written_;
};

}  // namespace eyelid::video
