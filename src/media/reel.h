#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/time.h"

namespace eyelid {

class Mp4File;

// A few seconds of a live stream, as it came. Clips are made from these.
struct Reel {
  // The values are sent.
  enum class Codec : uint8_t { kH264, kH265, kMpeg4, kJpeg };
  struct Format {
    Codec codec = Codec::kJpeg;
    int width = 0;  // Zero if it is not known.
    int height = 0;
    std::string header;  // The codec's own.

    bool operator==(const Format&) const = default;
  };
  struct Piece {
    Time decode_time{};
    Time show_time{};
    bool key = false;
    std::string bytes;
  };

  Format format;
  std::vector<Piece> pieces;  // Never none.

  [[nodiscard]] Span When() const {
    return {.start = pieces.front().decode_time, .end = pieces.back().decode_time};
  }
};

// Joins reels of one format into an MP4 file, from the first keyframe on. Failures throw
// std::runtime_error.
class ReelWriter {
 public:
  ReelWriter(const std::filesystem::path& path, Reel::Format format);
  ~ReelWriter();

  void Write(const Reel& reel, Time until);
  // The time that it covers. Nothing if there was no keyframe.
  std::optional<Span> Finish();

  [[nodiscard]] const Reel::Format& format() const { return format_; }

 private:
  Reel::Format format_;
  std::unique_ptr<Mp4File> file_;
  std::optional<Span> written_;
};

}  // namespace eyelid
