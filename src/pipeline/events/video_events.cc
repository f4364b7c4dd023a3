#include "pipeline/events/video_events.h"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <set>

#include "base/lists.h"
#include "pipeline/events/event_accumulator.h"

namespace eyelid::pipeline {
namespace {

constexpr float kSameSceneryOverlap = 0.5F;
// A teacher that is sure of an unchanging patch only once, in many looks, is not sure of it.
constexpr int kFindsForStill = 2;

// By track, for those that left and were not later found to have been hidden.
using Departures = std::map<int, vision::Departure>;

Departures FindDepartures(std::span<const Observation> log) {
  Departures departures;
  for (const Observation& observation : log) {
    for (const vision::Departure& departure : observation.departures) {
      departures[departure.last.track] = departure;
    }
    for (const int track : observation.returns) departures.erase(track);
  }
  return departures;
}

// When a track that began at rest set off, if that was before it became scenery.
std::optional<Time> Stirring(int track, const Departures& departures) {
  const auto found = departures.find(track);
  if (found == departures.end() ||
      found->second.last.motion_state != vision::MotionState::kNeverMoved)
    return std::nullopt;
  return found->second.when.start;
}

// Hindsight makes a subject of one that was in view from the start and then moved: a person or
// animal for all of that time, and a vehicle, which may have been parked, only as it set off.
bool IsSubject(const vision::Sighting& sighting, Time time, const Departures& departures) {
  if (sighting.motion_state != vision::MotionState::kNeverMoved) return sighting.IsSubject();
  const std::optional<Time> stirring = Stirring(sighting.track, departures);
  return sighting.confirmed && stirring &&
         (sighting.kind != vision::Kind::kVehicle || *stirring - time <= vision::kVisitGap);
}

// Stretches of answers with a chosen sighting. Each ends when answers without one span the gap,
// unless a track outlives that: then it was only hidden.
std::vector<Event> Stretches(std::span<const Observation> log,
                             const std::function<bool(const vision::Sighting&, Time)>& chosen) {
  std::map<int, Time> last_active;  // By track.
  for (const Observation& observation : log) {
    for (const vision::Sighting& sighting : observation.sightings) {
      if (sighting.Active() && chosen(sighting, observation.time))
        last_active[sighting.track] = observation.time;
    }
  }
  std::vector<Event> events;
  EventAccumulator builder;
  std::optional<Time> first_empty;
  Time lasts_until = Time::min();
  for (const Observation& observation : log) {
    std::vector<vision::Sighting> subjects;
    for (const vision::Sighting& sighting : observation.sightings) {
      if (!chosen(sighting, observation.time)) continue;
      subjects.push_back(sighting);
      if (sighting.motion_state == vision::MotionState::kStopped)
        lasts_until = std::max(lasts_until, last_active.at(sighting.track));
    }
    if (!subjects.empty()) {
      builder.Add(observation.time, subjects);
      first_empty.reset();
    } else if (!builder.empty()) {
      first_empty = first_empty.value_or(observation.time);
      if (observation.time - *first_empty < vision::kVisitGap || observation.time < lasts_until)
        continue;
      events.push_back(builder.Build());
      builder = {};
    }
  }
  if (!builder.empty()) events.emplace_back(builder.Build()).open = true;
  return events;
}

Event* Around(const TimeSpan& span, std::vector<Event>& events) {
  const TimeSpan near{.start = span.start - vision::kVisitGap, .end = span.end + vision::kVisitGap};
  const auto found =
      std::ranges::find_if(events, [&](const Event& event) { return event.span.Overlaps(near); });
  return found == events.end() ? nullptr : &*found;
}

// Scenery that leaves is part of the visit that took it away, or else an event of its own.
void AddVanishing(const vision::Departure& departure, std::vector<Event>& events) {
  Event* event = Around(departure.when, events);
  if (event == nullptr) {
    EventAccumulator builder;
    builder.Add(departure.when.start, {&departure.last, 1});
    event = &events.emplace_back(builder.Build());
    event->span = departure.when;
  }
  AddOnce(departure.last.label, event->labels);
  AddOnce(departure.last.label, event->departed_labels);
  event->boxes.push_back(departure.last.box);
}

// One event for each person or animal that was never seen to move.
std::vector<Event> StillEvents(std::span<const Observation> log, const Departures& departures,
                               std::span<const vision::Sighting> resting,
                               std::vector<Event>& visits) {
  struct Sitter {
    EventAccumulator builder;
    int finds = 0;
    int finds_between_visits = 0;
  };
  std::map<int, Sitter> sitters;
  std::set<int> moved;  // These have had their event.
  for (const vision::Sighting& thing : resting) moved.insert(thing.track);
  for (const Observation& observation : log) {
    std::set<int> counted;
    for (const vision::Sighting& sighting : observation.sightings) {
      if (sighting.Active()) moved.insert(sighting.track);
      if (sighting.kind == vision::Kind::kVehicle || sighting.verdict != vision::Verdict::kFound ||
          moved.contains(sighting.track) || Stirring(sighting.track, departures) ||
          !counted.insert(sighting.track).second) {
        continue;
      }
      Sitter& sitter = sitters[sighting.track];
      ++sitter.finds;
      if (Around({.start = observation.time, .end = observation.time}, visits) == nullptr) {
        ++sitter.finds_between_visits;
      }
      if (sitter.builder.empty() || sighting.motion_state != vision::MotionState::kScenery) {
        sitter.builder.Add(observation.time, {&sighting, 1});
      }
    }
  }
  std::vector<Event> events;
  for (const auto& [track, sitter] : sitters) {
    Event event = sitter.builder.Build();
    const auto looks = std::ranges::count_if(
        log, [&](const Observation& observation) { return observation.time >= event.span.start; });
    // Glimpses during a visit are its own subjects, too small or faint to show as moving.
    if (sitter.finds_between_visits == 0 && 2 * int64_t{sitter.finds} < looks) {
      if (Event* visit = Around(event.span, visits)) AddOnce(event.labels[0], visit->labels);
      continue;
    }
    event.stationary = true;
    event.possible = sitter.finds < std::min<int64_t>(kFindsForStill, looks);
    events.push_back(std::move(event));
  }
  return events;
}

std::vector<Scenery> FindScenery(std::span<const Observation> log, const Departures& departures) {
  std::map<int, Scenery> things;
  for (const Observation& observation : log) {
    for (const vision::Sighting& sighting : observation.sightings) {
      const bool parked_from_start = sighting.motion_state == vision::MotionState::kNeverMoved &&
                                     sighting.kind == vision::Kind::kVehicle &&
                                     !Stirring(sighting.track, departures);
      if (sighting.verdict != vision::Verdict::kFound) continue;
      if (sighting.motion_state != vision::MotionState::kScenery && !parked_from_start) continue;
      const Scenery seen{.detection = sighting,
                         .span = {.start = observation.time, .end = observation.time}};
      Scenery& thing = things.try_emplace(sighting.track, seen).first->second;
      thing.span.end = observation.time;
      if (sighting.score > thing.detection.score) thing.detection = seen.detection;
    }
  }
  std::vector<Scenery> list;
  for (const auto& [track, thing] : things) AddSceneryOnce(thing, list);
  return list;
}

}  // namespace

void AddSceneryOnce(const Scenery& thing, std::vector<Scenery>& list) {
  const auto same = std::ranges::find_if(list, [&](const Scenery& listed) {
    return Iou(listed.detection.box, thing.detection.box) >= kSameSceneryOverlap;
  });
  if (same == list.end()) {
    list.push_back(thing);
  } else {
    same->span = {.start = std::min(same->span.start, thing.span.start),
                  .end = std::max(same->span.end, thing.span.end)};
  }
}

VideoEvents FindVideoEvents(std::span<const Observation> log,
                            std::span<const vision::Sighting> resting) {
  const Departures departures = FindDepartures(log);
  std::vector<Event> events = Stretches(log, [&](const vision::Sighting& sighting, Time time) {
    return IsSubject(sighting, time, departures);
  });
  for (const auto& [track, departure] : departures) {
    if (departure.last.motion_state == vision::MotionState::kScenery)
      AddVanishing(departure, events);
  }

  std::vector<Event> apart = StillEvents(log, departures, resting, events);
  for (Event& unsure : Stretches(log, [](const vision::Sighting& sighting, Time) {
         return sighting.Active() && !sighting.confirmed;
       })) {
    unsure.possible = true;
    // Doubts that lie within a visit are about that visit.
    const Event* visit = Around(unsure.span, events);
    if (visit == nullptr || unsure.span.Length() > visit->span.Length() + 2 * vision::kVisitGap) {
      apart.push_back(std::move(unsure));
    }
  }
  events.insert(events.end(), apart.begin(), apart.end());
  std::ranges::stable_sort(events, {}, [](const Event& event) { return event.span.start; });
  return {.events = std::move(events), .scenery = FindScenery(log, departures)};
}

}  // namespace eyelid::pipeline
