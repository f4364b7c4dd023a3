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
  Time until{};  // As far as was sought.
  std::shared_ptr<AtomicFile> file;
  TimeSpan span;
  // The event's best frame, with its boxes, and the width of the picture that it has.
  std::optional<Time> best_time;
  std::vector<vision::Detection> best_boxes;
  int picture_width = 0;
};

// Events' pictures and clips: makes them, notes them in the journal, and keeps them within limits.
class MediaStore {
 public:
  // The journal and the labels must outlive it.
  MediaStore(std::filesystem::path folder, EventStore& event_store,
             std::span<const vision::Label> labels, int64_t max_bytes, Time longest_age);

  // If the disk does not take it now, it is tried again.
  void SaveSnapshot(int64_t event, std::string jpeg);
  // Empty if there is none.
  [[nodiscard]] std::string ReadSnapshot(const LiveEvent& event) const;
  // Makes a clip that browsers play, on a thread of its own.
  void Transcode(RawClip cut);
  // Notes that an event's footage has been sought, and none was to be had.
  void GiveUpClip(int64_t event, Time until);
  void Delete(const LiveEvent& event);

  struct TranscodeResult {
    int64_t event = 0;
    bool done = false;  // Otherwise the disk was full, and the footage should be sought again.
  };
  // Call it often. Returns the clips that it has finished with since.
  std::vector<TranscodeResult> Poll(Time now);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] int64_t bytes() const { return bytes_; }
  [[nodiscard]] bool idle() const { return worker_.unfinished() == 0; }
  [[nodiscard]] bool HasRoom() const;
  // Whether another clip is worth gathering now.
  [[nodiscard]] bool CanTakeClip() const;
  [[nodiscard]] std::string Error() const;

 private:
  struct TranscodedClip {
    RawClip cut;
    std::optional<Time> start;  // Nothing if it failed.
    std::string snapshot;       // If the clip has a sharper one.
    bool disk_full = false;
  };
  [[nodiscard]] TranscodedClip Make(RawClip cut) const;
  bool File(TranscodedClip print);
  void WriteSnapshots();
  void RemoveFiles(const LiveEvent& event) const;
  void Prune(Time now);

  std::filesystem::path folder_;
  EventStore& event_store_;
  std::span<const vision::Label> labels_;
  int64_t max_bytes_;
  Time longest_age_;
  int64_t bytes_ = 0;
  std::map<int64_t, std::string> unsaved_;  // Snapshots, by event.
  std::string write_trouble_;
  IntervalTimer pruning_;
  IntervalTimer retry_;
  Channel<TranscodedClip> prints_;
  WorkerThread worker_;
};

}  // namespace eyelid::run
