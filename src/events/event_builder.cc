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

void EventBuilder::Add(Time time, std::span<const Subject> subjects) {
  if (empty()) event_.span.start = time;
  event_.span.end = time;
  float merit = 0;
  for (const Subject& subject : subjects) {
    const Detection& detection = subject.detection;
    votes_[subject.track][detection.label] += detection.score;
    event_.zones |= subject.detection.zones;
    event_.score = std::max(event_.score, detection.score);
    merit += Merit(detection);
    const auto recent =
        std::span(event_.places).last(std::min(kRecentPlaces, event_.places.size()));
    if (std::ranges::none_of(recent, [&](const Box& place) {
          return Overlap(place, detection.box) > kSamePlaceOverlap;
        })) {
      event_.places.push_back(detection.box);
    }
  }
  if (merit <= best_merit_) return;
  best_merit_ = merit;
  event_.best_time = time;
  event_.best_boxes.clear();
  for (const Subject& subject : subjects) event_.best_boxes.push_back(subject.detection);
}

Event EventBuilder::Build() const {
  std::map<int, float> weights;
  for (const auto& [track, votes] : votes_) {
    const auto winner =
        std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; });
    weights[winner->first] += winner->second;
  }
  Event event = event_;
  for (const auto& [label, weight] : weights) event.labels.push_back(label);
  std::ranges::stable_sort(event.labels, std::greater(), [&](int label) { return weights[label]; });
  return event;
}

}  // namespace eyelid
