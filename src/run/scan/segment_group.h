#pragma once

#include <deque>

#include "pipeline/events/continuity.h"
#include "run/scan/camera_job.h"
#include "run/scan/event_media.h"

namespace eyelid::run {

// One video, or consecutive segments of a recording, whose events are read together. Its times are
// on the recording's time line, and those in each entry are the file's own.
class SegmentGroup {
 public:
  struct Segment {
    size_t file = 0;
    storage::FileRecord entry;
  };

  // `resting` is what was at rest as it began. The table must outlive it.
  SegmentGroup(CameraJob& table, std::vector<vision::Sighting> resting);

  // With whatever has been scanned of it.
  storage::FileRecord& Append(size_t file, storage::FileRecord entry);
  // Takes charge of the pictures and clips of an entry's events.
  void Adopt(const storage::FileRecord& entry);
  void Add(pipeline::Observation observation);
  // At a gap in the recording, or at the end. Nothing carries over.
  void EndClip();

  // Gives each entry the events that start in it, as they stand.
  void UpdateEvents();
  // The same, with the snapshots and clips of those that are over.
  void UpdateMedia();

  std::deque<Segment>& segments() { return segments_; }
  [[nodiscard]] const pipeline::LogSummary& summary() const { return recap_; }
  // Whether there has been an event in the last segment.
  [[nodiscard]] bool EndsWithEvent() const;

 private:
  Segment& SegmentAt(Time time);
  [[nodiscard]] Time StretchStart(Time time) const;
  void SaveState(pipeline::Observation observation);
  void ReadClip();

  CameraJob& table_;
  std::deque<Segment> segments_;
  EventMedia media_;
  // Of the clip that is going on.
  std::vector<vision::Sighting> resting_;
  std::vector<pipeline::Observation> log_;
  pipeline::LogSummary recap_;
  // The first of each are from clips that are over.
  std::vector<storage::ReportedEvent> events_;
  std::vector<pipeline::Scenery> scenery_;
  size_t finished_events_ = 0;
  std::vector<pipeline::Scenery> finished_scenery_;
};

}  // namespace eyelid::run
