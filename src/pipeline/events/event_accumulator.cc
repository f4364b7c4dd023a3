#include "pipeline/events/event_accumulator.h"

#include <algorithm>
#include <cmath>

#include "base/lists.h"

namespace eyelid::pipeline {
namespace {

// A box that overlaps a recent one by more than this adds nothing to where the event happened.
constexpr float kSamePlaceOverlap = 0.7F;
constexpr size_t kRecentBoxes = 32;

// Large, certain and whole subjects make the best picture.
float SnapshotQuality(const vision::Detection& detection) {
  constexpr float kEdge = 0.01F;
  constexpr float kCutOffPenalty = 0.3F;
  const Box& box = detection.box;
  const bool cut_off = box.x < kEdge || box.Right() > 1 - kEdge;
  return detection.score * detection.score * std::sqrt(box.Area()) * (cut_off ? kCutOffPenalty : 1);
}

// The event keeps its best frame, which is seldom worse than the first one after a break.
Event Continued(Event event, const Event& later) {
  event.span.end = later.span.end;
  event.score = std::max(event.score, later.score);
  for (const std::string& label : later.labels) AddOnce(label, event.labels);
  for (const std::string& zone : later.zones) AddOnce(zone, event.zones);
  event.subjects = JoinAcrossGap(std::move(event.subjects), later.subjects);
  event.boxes.insert(event.boxes.end(), later.boxes.begin(), later.boxes.end());
  return event;
}

}  // namespace

void EventAccumulator::Add(Time time, std::span<const vision::Sighting> sightings) {
  if (subjects_.empty()) event_.span.start = time;
  event_.span.end = time;
  float quality = 0;
  subjects_.Add(time, sightings);
  for (const vision::Sighting& sighting : sightings) {
    event_.score = std::max(event_.score, sighting.score);
    quality += SnapshotQuality(sighting);
    const auto recent = std::span(event_.boxes).last(std::min(kRecentBoxes, event_.boxes.size()));
    if (std::ranges::none_of(recent, [&](const Box& place) {
          return Iou(place, sighting.box) > kSamePlaceOverlap;
        })) {
      event_.boxes.push_back(sighting.box);
    }
  }
  if (quality <= best_quality_) return;
  best_quality_ = quality;
  event_.best_time = time;
  best_sightings_.assign(sightings.begin(), sightings.end());
}

Event EventAccumulator::Build(const Names& names) const {
  if (earlier_ && subjects_.empty()) return *earlier_;
  Event event = event_;
  event.labels = subjects_.Labels(names);
  event.subjects = subjects_.Subjects(names);
  for (const vision::Sighting& seen : best_sightings_)
    event.best_boxes.push_back(
        {names.labels[seen.label].name, seen.kind, seen.score, seen.box, seen.is_foreground});
  for (const vision::Zone& zone : names.zones) {
    const auto entered = [&](const Subject& subject) {
      return std::ranges::count(subject.zones, zone.name) > 0;
    };
    if (std::ranges::any_of(event.subjects, entered)) event.zones.push_back(zone.name);
  }
  return earlier_ ? Continued(*earlier_, event) : event;
}

}  // namespace eyelid::pipeline
