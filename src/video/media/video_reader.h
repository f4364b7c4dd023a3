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

// Decodes a video, or a picture as a video of one frame. The format is detected from the file's
// content, not its name. Reading continues past damage.
class VideoReader {
 public:
  // Throws std::runtime_error with the cause.
  explicit VideoReader(const std::filesystem::path& path);
  VideoReader(const std::filesystem::path& path, LiveInput live_input);
  ~VideoReader();

  // Returns frames in presentation order, with rising times, and nullopt at the end. Throws if
  // reading fails before the end.
  std::optional<Frame> Next();
  // Makes Next() continue from the first frame at or after `time`.
  void MoveTo(Time time);
  // Until the next MoveTo(), frames that a FrameSampler at `fps` would not accept may come without
  // pixels. With `skim`, accepted frames may too, and are then marked as skimmed. Call it before
  // reading any frame.
  void SkipUnsampledFrames(double fps, bool skim);

  // A picture's EXIF time is known only once the picture has been decoded.
  [[nodiscard]] const MediaInfo& info() const;
  // The count includes frames decoded on the way to a MoveTo() target, but none without pixels.
  [[nodiscard]] int64_t frames_decoded() const;
  // Returns what was wrong with the part read so far, in words for the user.
  [[nodiscard]] std::vector<std::string> Warnings() const;

 private:
  class Decoder;
  std::unique_ptr<Decoder> decoder_;
};

}  // namespace eyelid::video
