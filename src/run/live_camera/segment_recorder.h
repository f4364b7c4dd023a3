#pragma once

#include <deque>

#include "run/live_camera/disk_queue.h"
#include "run/protocol/wire_messages.h"

namespace eyelid::run {

// Keeps a camera's latest footage in memory, and saves the segments that a hub may still request
// for a clip.
class SegmentRecorder {
 public:
  SegmentRecorder(const std::filesystem::path& folder, uintmax_t max_bytes);

  void Add(const video::Segment::Format& format, video::Segment::Packet packet);
  // Marks the footage around this time, before and after, to be saved.
  void Keep(Time time);
  // Closes the open segment if its stream has stopped by `now`.
  void CloseIfIdle(Time now);
  // Writes the marked segments that are complete. Throws std::system_error.
  void Save();
  void ForgetBefore(Time time);

  // Returns nothing while the requested footage is still being recorded.
  std::optional<SegmentResponse> Find(const SegmentRequest& request);

 private:
  struct BufferedSegment {
    video::Segment segment;
    size_t bytes = 0;
    bool marked = false;
    bool saved = false;

    // The key holds the segment's start, its end, and whether it begins with a keyframe.
    [[nodiscard]] DiskQueue::Key key() const;
  };
  void Close();
  [[nodiscard]] std::optional<DiskQueue::Key> Choose(const SegmentRequest& request) const;

  DiskQueue disk_queue_;
  std::optional<BufferedSegment> open_;
  std::deque<BufferedSegment> recent_;
  size_t recent_bytes_ = 0;
  TimeSpan kept_;  // The latest span to be marked, which may reach into the future.
};

}  // namespace eyelid::run
