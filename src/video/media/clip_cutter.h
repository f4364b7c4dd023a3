#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <stop_token>
#include <vector>

#include "video/media/frame.h"

namespace eyelid::video {

// Cuts parts of one video into MP4 files that a browser plays: copied if the video is ordinary
// H.264, and encoded afresh if not. It is quickest when the parts come in order.
class ClipCutter {
 public:
  // The video's time zero is at `start` on the time line of the parts.
  explicit ClipCutter(std::filesystem::path video, Time start = {});
  ~ClipCutter();

  // The video goes on in another file.
  void Append(std::filesystem::path video, Time start);

  // These throw std::runtime_error, as Cut does if it is stopped.

  // Returns the time at which the clip begins: a copy has to begin at a keyframe.
  Time Cut(TimeSpan part, const std::filesystem::path& destination,
           const std::stop_token& stop = {});
  // The first at or after that time.
  Frame FrameAt(Time time);

 private:
  struct Piece;
  // Those that it overlaps. All others are closed.
  std::span<Piece> PiecesOf(TimeSpan part);
  static bool CanCopy(std::span<Piece> pieces, Time start);
  // Nothing if the size or the pixel format changes on the way.
  static std::optional<Time> Copy(std::span<Piece> pieces, TimeSpan part,
                                  const std::filesystem::path& destination);
  static Time Encode(std::span<Piece> pieces, TimeSpan part,
                     const std::filesystem::path& destination, const std::stop_token& stop);

  std::vector<Piece> pieces_;
};

}  // namespace eyelid::video
