#include "pipeline/events/event_accumulator.h"

#include <algorithm>
#include <cmath>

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

}  // namespace

void EventAccumulator::Add(Time time, std::span<const vision::Sighting> sightings) {
  if (empty()) event_.span.start = time;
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
  event_.best_boxes.assign(sightings.begin(), sightings.end());
}

Event EventAccumulator::Build() const {
  Event event = event_;
  event.labels = subjects_.Labels();
  event.subjects = subjects_.Subjects();
  for (const Subject& subject : event.subjects) {
    for (const int zone : subject.zones) event.zones |= 1U << zone;
  }
  return event;
}

}  // namespace eyelid::pipeline
