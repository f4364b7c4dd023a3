#pragma once

#include <deque>

#include "events/continuity.h"
#include "scan/event_media.h"
#include "scan/worktable.h"

namespace eyelid {

// One video, or consecutive segments of a recording, whose events are read together. Its times are
// on the recording's time line, and those in each entry are the file's own.
class Passage {
 public:
  struct Segment {
    size_t file = 0;
    LedgerEntry entry;
  };

  // `resting` is what was at rest as it began. The table must outlive it.
  Passage(Worktable& table, std::vector<Sighting> resting);

  // With whatever has been scanned of it.
  LedgerEntry& Append(size_t file, LedgerEntry entry);
  // Takes charge of the pictures and clips of an entry's events.
  void Adopt(const LedgerEntry& entry);
  void Note(Observation observation);
  // At a gap in the recording, or at the end. Nothing carries over.
  void EndClip();

  // Gives each entry the events that start in it, as they stand.
  void UpdateEvents();
  // The same, with the snapshots and clips of those that are over.
  void UpdateMedia();

  std::deque<Segment>& segments() { return segments_; }
  [[nodiscard]] const Recap& recap() const { return recap_; }
  // Whether there has been an event in the last segment.
  [[nodiscard]] bool EndsWithEvent() const;

 private:
  Segment& SegmentAt(Time time);
  [[nodiscard]] Time StretchStart(Time time) const;
  void Remember(Observation observation);
  void ReadClip();

  Worktable& table_;
  std::deque<Segment> segments_;
  EventMedia media_;
  // Of the clip that is going on.
  std::vector<Sighting> resting_;
  std::vector<Observation> log_;
  Recap recap_;
  // The first of each are from clips that are over.
  std::vector<ReportedEvent> events_;
  std::vector<Scenery> scenery_;
  size_t finished_events_ = 0;
  std::vector<Scenery> finished_scenery_;
};

}  // namespace eyelid
