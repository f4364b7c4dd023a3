#include "scan/passage.h"

#include <algorithm>

#include "events/video_events.h"

namespace eyelid {
namespace {

ReportedEvent Shifted(ReportedEvent event, Time by) {
  Shift(event, by);
  event.files.clip_start += by;
  return event;
}

}  // namespace

Passage::Passage(Worktable& table, std::vector<Sighting> resting)
    : table_(table),
      media_(table.scan.wanted.labels(), table.scan.options.clips, table.scan.folder),
      resting_(std::move(resting)),
      recap_(resting_) {}

LedgerEntry& Passage::Append(size_t file, LedgerEntry entry) {
  entry.seam.joined = !segments_.empty();
  entry.seam.resting = entry.seam.joined ? std::vector<Sighting>() : resting_;
  LedgerEntry& own = segments_.emplace_back(file, std::move(entry)).entry;
  media_.Append(table_.PathOf(file), own.seam.start);
  Adopt(own);
  auto next = own.file.log.begin();
  for (const Span& stretch : own.file.scanned) {
    if (&stretch != own.file.scanned.data()) EndClip();
    for (; next != own.file.log.end() && next->time <= stretch.end; ++next) {
      Observation observation = *next;
      Shift(observation, own.seam.start);
      Remember(std::move(observation));
    }
  }
  return own;
}

void Passage::Adopt(const LedgerEntry& entry) {
  for (const ReportedEvent& event : entry.file.events)
    media_.Adopt(Shifted(event, entry.seam.start));
}

Passage::Segment& Passage::SegmentAt(Time time) {
  return *std::prev(
      std::ranges::upper_bound(segments_.begin() + 1, segments_.end(), time, {},
                               [](const Segment& segment) { return segment.entry.seam.start; }));
}

Time Passage::StretchStart(Time time) const {
  Time start = segments_[0].entry.seam.start;
  for (const auto& [file, entry] : segments_) {
    for (const Span& stretch : entry.file.scanned) {
      const bool after_gap = !entry.seam.joined || &stretch != entry.file.scanned.data();
      if (after_gap && entry.seam.start + stretch.start <= time)
        start = entry.seam.start + stretch.start;
    }
  }
  return start;
}

void Passage::Remember(Observation observation) {
  recap_.Note(observation);
  log_.push_back(std::move(observation));
}

void Passage::Note(Observation observation) {
  LedgerEntry& entry = SegmentAt(observation.time).entry;
  Shift(entry.file.log.emplace_back(observation), -entry.seam.start);
  Remember(std::move(observation));
}

void Passage::ReadClip() {
  VideoEvents found = FindVideoEvents(log_, resting_);
  events_.resize(finished_events_);
  for (Event& event : found.events) {
    // What has vanished may last have been seen before the passage.
    event.span.start = std::max(event.span.start, segments_[0].entry.seam.start);
    event.best_time = std::max(event.best_time, event.span.start);
    events_.push_back({std::move(event)});
  }
  scenery_ = finished_scenery_;
  for (const Scenery& thing : found.scenery) ListOnce(thing, scenery_);
}

void Passage::EndClip() {
  ReadClip();
  for (ReportedEvent& event : events_) event.open = false;
  finished_events_ = events_.size();
  finished_scenery_ = scenery_;
  resting_.clear();
  log_.clear();
  recap_ = Recap();
}

void Passage::UpdateEvents() {
  ReadClip();
  for (Segment& segment : segments_) segment.entry.file.events.clear();
  segments_[0].entry.file.scenery = scenery_;
  for (ReportedEvent& event : events_) {
    Segment& segment = SegmentAt(event.span.start);
    event.files = media_.FilesOf(event);
    event.runs_on = &SegmentAt(event.span.end) != &segment;
    segment.entry.file.events.push_back(Shifted(event, -segment.entry.seam.start));
  }
}

void Passage::UpdateMedia() {
  ReadClip();
  if (table_.scan.options.snapshots) {
    media_.Update(events_, [&](const Event& event) -> EventMedia::Whereabouts {
      LedgerEntry& entry = SegmentAt(event.span.start).entry;
      return {&entry.file, entry.seam.start, StretchStart(event.span.start)};
    });
  }
  UpdateEvents();
}

bool Passage::EndsWithEvent() const {
  return std::ranges::any_of(events_, [&](const Event& event) {
    return !event.possible && event.span.end >= segments_.back().entry.seam.start;
  });
}

}  // namespace eyelid
