#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "video/media/frame.h"
#include "video/media/media_info.h"

namespace eyelid::video {

struct LiveInput;

// Decodes a video, or a picture as a video of one frame. What the file is follows from its
// content, not its name. It reads on past damage.
class VideoReader {
 public:
  // Throws std::runtime_error with the cause.
  explicit VideoReader(const std::filesystem::path& path);
  VideoReader(const std::filesystem::path& path, LiveInput feed);
  ~VideoReader();

  // Frames in the order shown, with rising times; nothing at the end. Throws if reading fails short
  // of it.
  std::optional<Frame> Next();
  // Makes Next() continue from the first frame at or after `time`.
  void MoveTo(Time time);
  // Until it next moves, frames that a Ticker at this rate would not take may come without pixels.
  // With `skim`, so may those that it would, which are then skimmed. Call it before any is read.
  void SkipUnsampledFrames(double fps, bool skim);

  // A picture's own clock is known once it has been decoded.
  [[nodiscard]] const MediaInfo& info() const;
  // Including those passed over on the way to another, but none without pixels.
  [[nodiscard]] int64_t frames_decoded() const;
  // What was wrong with the part read so far, in words for the user.
  [[nodiscard]] std::vector<std::string> Warnings() const;

 private:
  class Decoder;
  std::unique_ptr<Decoder> decoder_;
};

}  // namespace eyelid::video
