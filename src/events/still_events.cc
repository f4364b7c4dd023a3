#include "events/still_events.h"

#include <algorithm>

#include "events/event_builder.h"

namespace eyelid {
namespace {

constexpr int kPicturesToRepeat = 20;
// Tight, because animals on one trail stand in nearly the same place.
constexpr float kRepeatOverlap = 0.8F;

}  // namespace

std::optional<Event> FindStillEvent(const Observation& picture) {
  for (const Verdict verdict : {Verdict::kFound, Verdict::kUnsure}) {
    std::vector<EventBuilder::Subject> subjects;
    for (const Finding& finding : picture.findings) {
      if (finding.verdict != verdict) continue;
      subjects.push_back({.detection = finding, .track = static_cast<int>(subjects.size())});
    }
    if (subjects.empty()) continue;
    EventBuilder builder;
    builder.Add(Time{}, subjects);
    Event event = builder.Build();
    event.possible = verdict == Verdict::kUnsure;
    return event;
  }
  return std::nullopt;
}

void FlagRepeats(std::span<Event* const> events) {
  struct Spot {
    Box box;
    int pictures = 0;
    const Event* last_counted = nullptr;
  };
  std::vector<Spot> spots;
  std::vector<std::vector<size_t>> spots_by_event;
  for (const Event* event : events) {
    std::vector<size_t>& own = spots_by_event.emplace_back();
    for (const Detection& detection : event->best_boxes) {
      auto spot = std::ranges::find_if(spots, [&](const Spot& known) {
        return Overlap(known.box, detection.box) >= kRepeatOverlap;
      });
      if (spot == spots.end()) spot = spots.insert(spot, {.box = detection.box});
      if (spot->last_counted != event) ++spot->pictures;
      spot->last_counted = event;
      own.push_back(spot - spots.begin());
    }
  }
  for (size_t i = 0; i < events.size(); ++i) {
    events[i]->repeats = std::ranges::all_of(
        spots_by_event[i], [&](size_t spot) { return spots[spot].pictures >= kPicturesToRepeat; });
  }
}

}  // namespace eyelid
