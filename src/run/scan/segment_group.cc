#include "run/scan/segment_group.h"

#include <algorithm>

#include "pipeline/events/video_events.h"

namespace eyelid::run {
namespace {

storage::ReportedEvent Shifted(storage::ReportedEvent event, Time by) {
  pipeline::Shift(event, by);
  event.files.clip_start += by;
  return event;
}

}  // namespace

SegmentGroup::SegmentGroup(CameraJob& job, std::vector<vision::Sighting> stationary)
    : job_(job),
      media_(job.scan.wanted.labels(), job.scan.options.clips, job.scan.folder),
      stationary_(std::move(stationary)),
      summary_(stationary_) {}

storage::FileRecord& SegmentGroup::Append(size_t file, storage::FileRecord entry) {
  entry.boundary.joined = !segments_.empty();
  entry.boundary.stationary = entry.boundary.joined ? std::vector<vision::Sighting>() : stationary_;
  storage::FileRecord& own = segments_.emplace_back(file, std::move(entry)).entry;
  media_.Append(job_.PathOf(file), own.boundary.start);
  Adopt(own);
  auto next = own.file.log.begin();
  for (const TimeSpan& stretch : own.file.scanned) {
    if (&stretch != own.file.scanned.data()) EndClip();
    for (; next != own.file.log.end() && next->time <= stretch.end; ++next) {
      pipeline::Observation observation = *next;
      pipeline::Shift(observation, own.boundary.start);
      AppendToLog(std::move(observation));
    }
  }
  return own;
}

void SegmentGroup::Adopt(const storage::FileRecord& entry) {
  for (const storage::ReportedEvent& event : entry.file.events)
    media_.Adopt(Shifted(event, entry.boundary.start));
}

SegmentGroup::Segment& SegmentGroup::SegmentAt(Time time) {
  return *std::prev(std::ranges::upper_bound(
      segments_.begin() + 1, segments_.end(), time, {},
      [](const Segment& segment) { return segment.entry.boundary.start; }));
}

Time SegmentGroup::StretchStart(Time time) const {
  Time start = segments_[0].entry.boundary.start;
  for (const auto& [file, entry] : segments_) {
    for (const TimeSpan& stretch : entry.file.scanned) {
      const bool after_gap = !entry.boundary.joined || &stretch != entry.file.scanned.data();
      if (after_gap && entry.boundary.start + stretch.start <= time)
        start = entry.boundary.start + stretch.start;
    }
  }
  return start;
}

void SegmentGroup::AppendToLog(pipeline::Observation observation) {
  summary_.Add(observation);
  log_.push_back(std::move(observation));
}

void SegmentGroup::Add(pipeline::Observation observation) {
  storage::FileRecord& entry = SegmentAt(observation.time).entry;
  pipeline::Shift(entry.file.log.emplace_back(observation), -entry.boundary.start);
  AppendToLog(std::move(observation));
}

void SegmentGroup::FindClipEvents() {
  pipeline::VideoEvents found = pipeline::FindVideoEvents(log_, stationary_);
  events_.resize(finished_events_);
  for (pipeline::Event& event : found.events) {
    // A subject that has departed may last have been seen before the group began.
    event.span.start = std::max(event.span.start, segments_[0].entry.boundary.start);
    event.best_time = std::max(event.best_time, event.span.start);
    events_.push_back({std::move(event)});
  }
  scenery_ = finished_scenery_;
  for (const pipeline::Scenery& scenery : found.scenery)
    pipeline::AddSceneryOnce(scenery, scenery_);
}

void SegmentGroup::EndClip() {
  FindClipEvents();
  for (storage::ReportedEvent& event : events_) event.open = false;
  finished_events_ = events_.size();
  finished_scenery_ = scenery_;
  stationary_.clear();
  log_.clear();
  summary_ = pipeline::LogSummary();
}

void SegmentGroup::UpdateEvents() {
  FindClipEvents();
  for (Segment& segment : segments_) segment.entry.file.events.clear();
  segments_[0].entry.file.scenery = scenery_;
  for (storage::ReportedEvent& event : events_) {
    Segment& segment = SegmentAt(event.span.start);
    event.files = media_.FilesOf(event);
    event.continues_in_next_file = &SegmentAt(event.span.end) != &segment;
    segment.entry.file.events.push_back(Shifted(event, -segment.entry.boundary.start));
  }
}

void SegmentGroup::UpdateMedia() {
  FindClipEvents();
  if (job_.scan.options.snapshots) {
    media_.Update(events_, [&](const pipeline::Event& event) -> EventMedia::Location {
      storage::FileRecord& entry = SegmentAt(event.span.start).entry;
      return {&entry.file, entry.boundary.start, StretchStart(event.span.start)};
    });
  }
  UpdateEvents();
}

bool SegmentGroup::EndsWithEvent() const {
  return std::ranges::any_of(events_, [&](const pipeline::Event& event) {
    return !event.possible && event.span.end >= segments_.back().entry.boundary.start;
  });
}

}  // namespace eyelid::run
