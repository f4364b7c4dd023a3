#pragma once

#include <deque>
#include <functional>

#include "run/live_camera/disk_queue.h"
#include "run/protocol/wire_messages.h"

namespace eyelid::run {

// A camera's unanswered questions, oldest first. Most are answered before they are worth a write
// to disk, which on a memory card is worth saving.
class Spool {
 public:
  Spool(const std::filesystem::path& folder, uintmax_t max_bytes);

  void Add(PackedRequest parcel);
  // Writes those from before `time` to disk, showing each to `notice` first. Throws
  // std::system_error, and keeps them in memory while there is room.
  void Spill(Time time, const std::function<void(const PackedRequest&)>& notice);

  // The next to send, if the window has room for it. It is then in flight.
  std::optional<PackedRequest> Next();
  // Makes all that are in flight wait to be sent again.
  void Rewind() { in_flight_ = 0; }
  // Drops this question, and all before it, if it has it.
  void Acknowledge(int64_t boot, int64_t sequence);

  [[nodiscard]] size_t size() const { return entries_.size(); }
  [[nodiscard]] size_t in_flight() const { return in_flight_; }
  // For want of room, or for being damaged.
  [[nodiscard]] int64_t dropped() const { return dropped_; }

 private:
  struct Entry {
    int64_t serial = 0;  // Rises from one boot to the next, as a clock may not.
    int64_t boot = 0;
    int64_t sequence = 0;
    std::unique_ptr<PackedRequest> held;  // Null once it is on disk.

    [[nodiscard]] DiskQueue::Key key() const { return {serial, boot, sequence}; }
  };
  void Erase(size_t index);

  DiskQueue shelf_;
  std::deque<Entry> entries_;  // Those on disk come first.
  size_t on_disk_ = 0;
  size_t held_bytes_ = 0;
  size_t in_flight_ = 0;
  int64_t dropped_ = 0;
};

}  // namespace eyelid::run
