#pragma once

#include <filesystem>
#include <memory>
#include <stop_token>

#include "core/time.h"

namespace eyelid {

class PacketReader;
class VideoReader;

// Cuts parts of one video into MP4 files that a browser plays: copied if the video is ordinary
// H.264, and encoded afresh if not. It is quickest when the parts come in order.
class ClipCutter {
 public:
  explicit ClipCutter(std::filesystem::path video);
  ~ClipCutter();

  // Returns the time in the video at which the clip begins: a copy has to begin at a keyframe.
  // Throws std::runtime_error, as it does if it is stopped.
  Time Cut(Span part, const std::filesystem::path& destination, const std::stop_token& stop = {});

 private:
  bool CanCopyFrom(Time start);
  Time Copy(Span part, const std::filesystem::path& destination);
  Time Encode(Span part, const std::filesystem::path& destination, const std::stop_token& stop);

  std::filesystem::path video_;
  std::unique_ptr<PacketReader> packets_;
  std::unique_ptr<VideoReader> frames_;
};

}  // namespace eyelid
