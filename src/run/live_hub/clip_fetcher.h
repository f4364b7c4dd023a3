#pragma once

#include <map>
#include <set>

#include "run/live_hub/media_store.h"
#include "video/media/segment.h"

namespace eyelid::run {

// Fetches the footage for one camera's clips, a reel at a time, and hands it to the archive.
class ClipFetcher {
 public:
  // The arguments must outlive it.
  ClipFetcher(EventStore& event_store, MediaStore& archive)
      : event_store_(event_store), media_store_(archive) {}

  // Gathers the event's clip in its turn, if it wants one then.
  void Enqueue(int64_t event) { queue_.insert(event); }
  // The same, once more, for one that the disk did not take.
  void Retry(int64_t event);
  void SetBestFrame(int64_t event, Time time, std::vector<vision::Detection> boxes,
                    int picture_width);

  // What to ask the camera for now, if anything.
  std::optional<SegmentRequest> Request(Time now);
  void OnSegment(const SegmentResponse& footage);

 private:
  struct Job {
    RawClip cut;
    SegmentRequest want;
    Time event_start{};
    std::unique_ptr<video::SegmentWriter> writer;
  };
  void Begin();
  // Returns whether there is more to fetch.
  bool Append(Job& job, const video::Segment& segment);

  EventStore& event_store_;
  MediaStore& media_store_;
  std::set<int64_t> queue_;
  std::map<int64_t, RawClip> best_;  // Only their best frames, for the latest events.
  std::optional<Job> job_;
  IntervalTimer asking_{5s};
  int64_t files_ = 0;
  int64_t retried_ = 0;
};

}  // namespace eyelid::run
