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

  // `stationary` holds the subjects that were stationary when the group began. The job must outlive
  // the group.
  SegmentGroup(CameraJob& job, std::vector<vision::Sighting> stationary);

  // Adds a segment, along with whatever has already been scanned of it.
  storage::FileRecord& Append(size_t file, storage::FileRecord entry);
  // Takes ownership of the snapshots and clips of an entry's events.
  void Adopt(const storage::FileRecord& entry);
  void Add(pipeline::Observation observation);
  // Ends the current clip, at a gap in the recording or at its end. No subject carries over.
  void EndClip();

  // Gives each entry the events that start in it, as they are known so far.
  void UpdateEvents();
  // Makes the snapshots and clips of finished events, then calls UpdateEvents().
  void UpdateMedia();

  std::deque<Segment>& segments() { return segments_; }
  [[nodiscard]] const pipeline::LogSummary& summary() const { return summary_; }
  // Whether there has been an event in the last segment.
  [[nodiscard]] bool EndsWithEvent() const;

 private:
  Segment& SegmentAt(Time time);
  [[nodiscard]] Time StretchStart(Time time) const;
  void AppendToLog(pipeline::Observation observation);
  void FindClipEvents();

  CameraJob& job_;
  std::deque<Segment> segments_;
  EventMedia media_;
  // These three members describe the current clip.
  std::vector<vision::Sighting> stationary_;
  std::vector<pipeline::Observation> log_;
  pipeline::LogSummary summary_;
  // Each list starts with the items of the clips that have ended.
  std::vector<storage::ReportedEvent> events_;
  std::vector<pipeline::Scenery> scenery_;
  size_t finished_events_ = 0;
  std::vector<pipeline::Scenery> finished_scenery_;
};

}  // namespace eyelid::run
