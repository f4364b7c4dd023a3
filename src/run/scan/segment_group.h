#pragma once

#include <deque>

#include "pipeline/events/continuity.h"
#include "run/scan/camera_job.h"
#include "run/scan/event_media.h"

namespace eyelid::run {

// One video, or consecutive segments of a recording, whose events are found together. The group's
// times are on the recording's time line, and those in each entry are the file's own.
class SegmentGroup {
 public:
  struct Segment {
    size_t file = 0;
    storage::FileRecord entry;
  };

  // Takes over the job's analyser, and continues from the checkpoint at the time `start`. The job
  // must outlive the group.
  SegmentGroup(CameraJob& job, pipeline::Checkpoint checkpoint, Time start);

  // Adds a segment, along with whatever has already been scanned of it.
  storage::FileRecord& Append(size_t file, storage::FileRecord entry);
  // These take the events that an earlier run or pass found in the last segment. An event that is
  // found again keeps its id. With Adopt(), it keeps its snapshot and clip too, if they still fit.
  void AdoptIds(const storage::FileResult& earlier);
  void Adopt(const storage::FileResult& earlier);
  // Adds an observation that the analyser has made to its segment's log.
  void Add(pipeline::Observation observation);
  // Ends the current clip, at a gap in the recording or at its end. No subject carries over.
  void EndClip();

  // Gives each entry the events that start in it, as they are known so far.
  void UpdateEvents();
  // Makes the snapshots and clips of finished events, then calls UpdateEvents().
  void UpdateMedia();

  std::deque<Segment>& segments() { return segments_; }
  // Returns the state from which the next group can continue.
  pipeline::Checkpoint MakeCheckpoint();
  [[nodiscard]] bool QuietAt(Time time) const { return job_.analyser.events().QuietAt(time); }
  // Whether there has been an event in the last segment.
  [[nodiscard]] bool EndsWithEvent() const;

 private:
  Segment& SegmentAt(Time time);
  [[nodiscard]] Time StretchStart(Time time) const;

  void FindClipEvents();

  CameraJob& job_;
  std::deque<Segment> segments_;
  EventMedia media_;
  pipeline::Checkpoint checkpoint_;  // The state as the group began.
  std::vector<pipeline::Event> adopted_;
  // Each list starts with the items of the clips that have ended.
  std::vector<pipeline::Event> events_;
  std::vector<pipeline::Scenery> scenery_;
  size_t finished_events_ = 0;
  std::vector<pipeline::Scenery> finished_scenery_;
};

}  // namespace eyelid::run
