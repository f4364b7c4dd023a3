#pragma once

#include <map>

#include "base/clock.h"
#include "base/files.h"
#include "base/worker_thread.h"
#include "storage/events/hub_store.h"

namespace eyelid::run {

// The footage for an event's clip, as the camera sent it.
struct RawClip {
  pipeline::Event event;
  Time until{};  // The end of the footage that was requested.
  std::shared_ptr<AtomicFile> file;
  TimeSpan span;
};

// Makes events' snapshots and clips, records them in the store, and keeps them and the log
// within the limits on size and age.
class MediaStore {
 public:
  // The store must outlive it.
  MediaStore(std::filesystem::path folder, storage::HubStore& store, int64_t max_bytes,
             Time max_age);

  // If the snapshot cannot be written now, the write is retried later.
  void SaveSnapshot(int64_t event, std::string jpeg);
  // Returns "" if the event has no snapshot.
  [[nodiscard]] std::string ReadSnapshot(const pipeline::Event& event) const;
  // Makes a clip that browsers play, on a thread of its own.
  void Transcode(RawClip raw);
  // Records that an event's footage was requested up to `until`, so that it is not requested again.
  void GiveUpClip(int64_t event, Time until);
  void Delete(int64_t event);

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
  void RemoveFiles(int64_t event) const;
  void Prune(Time now);

  std::filesystem::path folder_;
  storage::HubStore& store_;

  int64_t max_bytes_;
  Time max_age_;
  int64_t bytes_ = 0;                       // The size of the snapshots and clips.
  int64_t log_bytes_ = 0;                   // The size of the observations.
  std::map<int64_t, std::string> unsaved_;  // Snapshots, by event.
  std::string write_error_;
  IntervalTimer prune_timer_;
  IntervalTimer retry_timer_;
  Channel<TranscodedClip> transcoded_;
  WorkerThread worker_;
};

}  // namespace eyelid::run
