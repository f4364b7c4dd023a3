#include "run/scan/segment_group.h"

#include <algorithm>

#include "pipeline/events/video_events.h"

namespace eyelid::run {
namespace {

pipeline::Event Shifted(pipeline::Event event, Time by) {
  pipeline::Shift(event, by);
  return event;
}

}  // namespace

SegmentGroup::SegmentGroup(CameraJob& job, pipeline::Checkpoint checkpoint, Time start)
    : job_(job),
      media_(job.scan.options.clips, job.scan.folder),
      checkpoint_(std::move(checkpoint)) {
  job.analyser.events().Restore(checkpoint_, start);
}

storage::FileRecord& SegmentGroup::Append(size_t file, storage::FileRecord entry) {
  entry.boundary.joined = !segments_.empty();
  entry.boundary.checkpoint = entry.boundary.joined ? pipeline::Checkpoint() : checkpoint_;
  storage::FileRecord& own = segments_.emplace_back(file, std::move(entry)).entry;
  media_.Append(job_.PathOf(file), own.boundary.start);
  Adopt(own.file);

  auto next = own.file.log.begin();
  for (const TimeSpan& stretch : own.file.scanned) {
    if (&stretch != own.file.scanned.data()) EndClip();
    for (; next != own.file.log.end() && next->time <= stretch.end; ++next) {
      pipeline::Observation observation = *next;
      pipeline::Shift(observation, own.boundary.start);
      job_.analyser.events().Add(std::move(observation));
    }
  }
  return own;
}

void SegmentGroup::AdoptIds(const storage::FileResult& earlier) {
  for (const pipeline::Event& event : earlier.events)
    adopted_.push_back(Shifted(event, segments_.back().entry.boundary.start));
}

void SegmentGroup::Adopt(const storage::FileResult& earlier) {
  AdoptIds(earlier);
  for (const pipeline::Event& event : std::span(adopted_).last(earlier.events.size()))
    media_.Adopt(event);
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

void SegmentGroup::Add(pipeline::Observation observation) {
  storage::FileRecord& entry = SegmentAt(observation.time).entry;
  pipeline::Shift(entry.file.log.emplace_back(std::move(observation)), -entry.boundary.start);
}

void SegmentGroup::FindClipEvents() {
  job_.analyser.UpdateEvents(adopted_);
  const pipeline::EventBuilder& found = job_.analyser.events();
  events_.resize(finished_events_);
  events_.insert(events_.end(), found.events().begin(), found.events().end());
  scenery_ = finished_scenery_;
  for (const pipeline::Scenery& scenery : found.scenery())
    pipeline::AddSceneryOnce(scenery, scenery_);
}

void SegmentGroup::EndClip() {
  FindClipEvents();
  std::set<int64_t> ended;
  for (pipeline::Event& event : events_) {
    event.open = event.unfinished = false;
    event.first_empty.reset();
    ended.insert(event.id);
  }
  std::erase_if(adopted_,
                [&](const pipeline::Event& earlier) { return ended.contains(earlier.id); });
  finished_events_ = events_.size();
  finished_scenery_ = scenery_;
  job_.analyser.events().Restore({});
}

pipeline::Checkpoint SegmentGroup::MakeCheckpoint() {
  FindClipEvents();
  pipeline::Checkpoint checkpoint = job_.analyser.events().MakeCheckpoint();
  checkpoint.unfinished.reset();  // An event is stored with one group, so it ends with that group.
  return checkpoint;
}

void SegmentGroup::UpdateEvents() {
  FindClipEvents();
  for (Segment& segment : segments_) segment.entry.file.events.clear();
  segments_[0].entry.file.scenery = scenery_;
  for (pipeline::Event& event : events_) {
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
