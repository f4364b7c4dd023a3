#pragma once

#include <deque>

#include "run/live_camera/disk_queue.h"
#include "run/protocol/wire_messages.h"

namespace eyelid::run {

// Holds a camera's latest footage in memory, and on disk what a hub may still want for a clip.
class SegmentRecorder {
 public:
  SegmentRecorder(const std::filesystem::path& folder, uintmax_t max_bytes);

  void Add(const video::Segment::Format& format, video::Segment::Packet piece);
  // Marks the footage around this time, before and after, to be saved.
  void Keep(Time time);
  // Ends the reel in the making, if its stream has stopped by `now`.
  void CloseIfIdle(Time now);
  // Writes the marked reels that are whole. Throws std::system_error.
  void Save();
  void ForgetBefore(Time time);

  // Nothing while what is wanted is still being filmed.
  std::optional<SegmentResponse> Find(const SegmentRequest& want);

 private:
  struct BufferedSegment {
    video::Segment segment;
    size_t bytes = 0;
    bool marked = false;
    bool saved = false;

    // Its start, its end, and whether it begins with a keyframe.
    [[nodiscard]] DiskQueue::Key key() const;
  };
  void Close();
  [[nodiscard]] std::optional<DiskQueue::Key> Choose(const SegmentRequest& want) const;

  DiskQueue shelf_;
  std::optional<BufferedSegment> open_;
  std::deque<BufferedSegment> recent_;
  size_t recent_bytes_ = 0;
  TimeSpan kept_;  // The latest stretch to be marked, which may reach into the future.
};

}  // namespace eyelid::run
