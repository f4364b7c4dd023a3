#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <stop_token>
#include <vector>

#include "video/media/frame.h"

namespace eyelid::video {

// Cuts parts of one video into MP4 files that a browser plays. Ordinary H.264 is copied, and
// anything else is re-encoded. It is quickest when the parts come in order.
class ClipCutter {
 public:
  // `start` is the time of the file's beginning, on the time line that Cut() and FrameAt() use.
  explicit ClipCutter(std::filesystem::path video, Time start = {});
  ~ClipCutter();

  // Adds a file in which the video continues from `start`.
  void Append(std::filesystem::path video, Time start);

  // Cut() and FrameAt() throw std::runtime_error on failure. Cut() also throws if it is stopped.

  // Returns the time at which the clip begins: a copy has to begin at a keyframe.
  Time Cut(TimeSpan part, const std::filesystem::path& destination,
           const std::stop_token& stop = {});
  // Returns the first frame at or after `time`.
  Frame FrameAt(Time time);

 private:
  struct SourceFile;
  // Returns the files that `part` overlaps, and closes all the others.
  std::span<SourceFile> SourcesFor(TimeSpan part);
  static bool CanCopy(std::span<SourceFile> sources, Time start);
  // Returns the clip's start, or nullopt if the size or the pixel format changes within the part.
  static std::optional<Time> Copy(std::span<SourceFile> sources, TimeSpan part,
                                  const std::filesystem::path& destination);
  static Time Encode(std::span<SourceFile> sources, TimeSpan part,
                     const std::filesystem::path& destination, const std::stop_token& stop);

  std::vector<SourceFile> sources_;
};

}  // namespace eyelid::video
