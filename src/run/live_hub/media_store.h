#pragma once

#include <map>
#include <span>

#include "base/clock.h"
#include "base/files.h"
#include "base/worker_thread.h"
#include "run/live_hub/event_store.h"

namespace eyelid::run {

// The footage for an event's clip, as the camera sent it.
struct RawClip {
  int64_t event = 0;
  Time until{};  // The end of the footage that was requested.
  std::shared_ptr<AtomicFile> file;
  TimeSpan span;
  // The time and boxes of the event's best frame, and the width of its current snapshot.
  std::optional<Time> best_time;
  std::vector<vision::Detection> best_boxes;
  int picture_width = 0;
};

// Makes events' snapshots and clips, records them in the event store, and keeps them within the
// limits on size and age.
class MediaStore {
 public:
  // The event store and the labels must outlive it.
  MediaStore(std::filesystem::path folder, EventStore& event_store,
             std::span<const vision::Label> labels, int64_t max_bytes, Time max_age);

  // If the snapshot cannot be written now, the write is retried later.
  void SaveSnapshot(int64_t event, std::string jpeg);
  // Returns "" if the event has no snapshot.
  [[nodiscard]] std::string ReadSnapshot(const LiveEvent& event) const;
  // Makes a clip that browsers play, on a thread of its own.
  void Transcode(RawClip raw);
  // Records that an event's footage was requested up to `until`, so that it is not requested again.
  void GiveUpClip(int64_t event, Time until);
  void Delete(const LiveEvent& event);

  struct TranscodeResult {
    int64_t event = 0;
    bool done = false;  // False if the disk was full, so the footage should be fetched again.
  };
  // Call this often. Returns the clips that have finished since the last call.
  std::vector<TranscodeResult> Poll(Time now);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] int64_t bytes() const { return bytes_; }
  [[nodiscard]] bool idle() const { return worker_.unfinished() == 0; }
  [[nodiscard]] bool HasRoom() const;
  // Returns whether there is capacity for another clip now.
  [[nodiscard]] bool CanTakeClip() const;
  [[nodiscard]] std::string Error() const;

 private:
  struct TranscodedClip {
    RawClip raw;
    std::optional<Time> start;  // Empty if transcoding failed.
    std::string snapshot;       // Set if the clip gives a sharper snapshot.
    bool disk_full = false;
  };
  [[nodiscard]] TranscodedClip MakeClip(RawClip raw) const;
  bool StoreClip(TranscodedClip clip);
  void WriteSnapshots();
  void RemoveFiles(const LiveEvent& event) const;
  void Prune(Time now);

  std::filesystem::path folder_;
  EventStore& event_store_;
  std::span<const vision::Label> labels_;
  int64_t max_bytes_;
  Time max_age_;
  int64_t bytes_ = 0;
  std::map<int64_t, std::string> unsaved_;  // Snapshots, by event.
  std::string write_error_;
  IntervalTimer prune_timer_;
  IntervalTimer retry_timer_;
  Channel<TranscodedClip> transcoded_;
  WorkerThread worker_;
};

}  // namespace eyelid::run
