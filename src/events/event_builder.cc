#include "events/event_builder.h"

#include <algorithm>
#include <cmath>

namespace eyelid {
namespace {

// A place this like the last few adds nothing to where the event happened.
constexpr float kSamePlaceOverlap = 0.7F;
constexpr size_t kRecentPlaces = 32;

// Large, certain and whole subjects make the best picture.
float Merit(const Detection& detection) {
  constexpr float kEdge = 0.01F;
  constexpr float kCutOffPenalty = 0.3F;
  const Box& box = detection.box;
  const bool cut_off = box.x < kEdge || box.Right() > 1 - kEdge;
  return detection.score * detection.score * std::sqrt(box.Area()) * (cut_off ? kCutOffPenalty : 1);
}

}  // namespace

void EventBuilder::Add(Time time, std::span<const Sighting> sightings) {
  if (empty()) event_.span.start = time;
  event_.span.end = time;
  float merit = 0;
  roster_.Add(time, sightings);
  for (const Sighting& sighting : sightings) {
    event_.score = std::max(event_.score, sighting.score);
    merit += Merit(sighting);
    const auto recent =
        std::span(event_.places).last(std::min(kRecentPlaces, event_.places.size()));
    if (std::ranges::none_of(recent, [&](const Box& place) {
          return Overlap(place, sighting.box) > kSamePlaceOverlap;
        })) {
      event_.places.push_back(sighting.box);
    }
  }
  if (merit <= best_merit_) return;
  best_merit_ = merit;
  event_.best_time = time;
  event_.best_boxes.assign(sightings.begin(), sightings.end());
}

Event EventBuilder::Build() const {
  Event event = event_;
  event.labels = roster_.Labels();
  event.subjects = roster_.Subjects();
  for (const Subject& subject : event.subjects) {
    for (const int zone : subject.zones) event.zones |= 1U << zone;
  }
  return event;
}

}  // namespace eyelid
