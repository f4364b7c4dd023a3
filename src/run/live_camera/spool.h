#pragma once

#include <deque>
#include <functional>

#include "run/live_camera/disk_queue.h"
#include "run/protocol/wire_messages.h"

namespace eyelid::run {

// A camera's unanswered requests, oldest first. They start in memory, because most are answered
// quickly and writes wear out a memory card.
class Spool {
 public:
  Spool(const std::filesystem::path& folder, uintmax_t max_bytes);

  void Add(PackedRequest request);
  // Writes the requests from before `time` to disk, passing each to `before_write` first. Throws
  // std::system_error, in which case they stay in memory while there is room.
  void Spill(Time time, const std::function<void(const PackedRequest&)>& before_write);

  // Returns the next request to send and marks it as in flight, unless too many already are.
  std::optional<PackedRequest> Next();
  // Queues every request that is in flight to be sent again.
  void Rewind() { in_flight_ = 0; }
  // Removes this request and all before it, if the spool has it.
  void Acknowledge(int64_t boot, int64_t sequence);

  [[nodiscard]] size_t size() const { return entries_.size(); }
  [[nodiscard]] size_t in_flight() const { return in_flight_; }
  // Returns how many requests were dropped for lack of room or because they were damaged.
  [[nodiscard]] int64_t dropped() const { return dropped_; }

 private:
  struct Entry {
    int64_t serial = 0;  // Keeps rising from one boot to the next, which a clock may not.
    int64_t boot = 0;
    int64_t sequence = 0;
    std::unique_ptr<PackedRequest> in_memory;  // Null once the request is on disk.

    [[nodiscard]] DiskQueue::Key key() const { return {serial, boot, sequence}; }
  };
  void Erase(size_t index);

  DiskQueue disk_queue_;
  std::deque<Entry> entries_;  // The entries on disk come first.
  size_t on_disk_ = 0;
  size_t memory_bytes_ = 0;
  size_t in_flight_ = 0;
  int64_t dropped_ = 0;
};

}  // namespace eyelid::run
