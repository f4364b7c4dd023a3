#pragma once

#include <map>
#include <set>

#include "live/archive.h"
#include "media/reel.h"

namespace eyelid {

// Fetches the footage for one camera's clips, a reel at a time, and hands it to the archive.
class ClipGatherer {
 public:
  // The arguments must outlive it.
  ClipGatherer(Journal& journal, Archive& archive) : journal_(journal), archive_(archive) {}

  // Gathers the event's clip in its turn, if it wants one then.
  void Consider(int64_t event) { queue_.insert(event); }
  // The same, once more, for one that the disk did not take.
  void Retry(int64_t event);
  void NoteBest(int64_t event, Time time, std::vector<Detection> boxes, int picture_width);

  // What to ask the camera for now, if anything.
  std::optional<WantFootage> Request(Time now);
  void Take(const Footage& footage);

 private:
  struct Job {
    RoughCut cut;
    WantFootage want;
    Time event_start{};
    std::unique_ptr<ReelWriter> writer;
  };
  void Begin();
  // Returns whether there is more to fetch.
  bool Append(Job& job, const Reel& reel);

  Journal& journal_;
  Archive& archive_;
  std::set<int64_t> queue_;
  std::map<int64_t, RoughCut> best_;  // Only their best frames, for the latest events.
  std::optional<Job> job_;
  Periodic asking_{5s};
  int64_t files_ = 0;
  int64_t retried_ = 0;
};

}  // namespace eyelid
