#pragma once

#include <set>

#include "run/live_hub/media_store.h"
#include "video/media/segment.h"

namespace eyelid::run {

// Fetches the footage for one camera's clips, a segment at a time, and hands it to the media store.
class ClipFetcher {
 public:
  // The arguments must outlive it.
  ClipFetcher(storage::HubStore& store, MediaStore& media_store)
      : store_(store), media_store_(media_store) {}

  // Queues the event. Its clip is fetched in turn, if it still needs one then.
  void Enqueue(int64_t event) { queue_.insert(event); }
  // Queues an event again, but only once, after its clip could not be written to disk.
  void Retry(int64_t event);
  // Returns the segment to request from the camera now, if any.
  std::optional<SegmentRequest> Request(Time now);
  void OnSegment(const SegmentResponse& response);

 private:
  struct Job {
    RawClip clip;
    SegmentRequest request;

    std::unique_ptr<video::SegmentWriter> writer;
  };
  void Begin();
  // Returns whether there is more to fetch.
  bool Append(Job& job, const video::Segment& segment);

  storage::HubStore& store_;
  MediaStore& media_store_;
  std::set<int64_t> queue_;
  std::optional<Job> job_;
  IntervalTimer request_timer_{5s};
  int64_t files_ = 0;
  int64_t retried_ = 0;
};

}  // namespace eyelid::run
