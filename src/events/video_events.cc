#include "events/video_events.h"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <set>

#include "events/event_builder.h"

namespace eyelid {
namespace {

constexpr float kSameSceneryOverlap = 0.5F;
// A teacher that is sure of an unchanging patch only once, in many looks, is not sure of it.
constexpr int kFindsForStill = 2;

using Subject = EventBuilder::Subject;
// When each track that began at rest first moved or left, if that was before it became scenery.
using Stirrings = std::map<int, Time>;

Stirrings FindStirrings(std::span<const Observation> log) {
  Stirrings stirrings;
  std::map<int, Stance> stances;
  for (const Observation& observation : log) {
    for (const Sighting& sighting : observation.sightings) {
      const auto before = stances.find(sighting.track);
      if (before != stances.end() && before->second == Stance::kUnmoved && sighting.Active()) {
        stirrings[sighting.track] = observation.time;
      }
      stances[sighting.track] = sighting.stance;
    }
    for (const Departure& departure : observation.departures) {
      if (departure.last.stance == Stance::kUnmoved) {
        stirrings[departure.last.track] = departure.when.start;
      }
    }
  }
  return stirrings;
}

// Hindsight makes a subject of one that was in view from the start and then moved: a person or
// animal for all of that time, and a vehicle, which may have been parked, only as it set off.
bool IsSubject(const Sighting& sighting, Time time, const Stirrings& stirrings) {
  if (sighting.stance != Stance::kUnmoved) return sighting.IsSubject();
  const auto stirring = stirrings.find(sighting.track);
  return sighting.confirmed && stirring != stirrings.end() &&
         (sighting.kind != Kind::kVehicle || stirring->second - time <= kVisitGap);
}

// Stretches of answers with a chosen sighting. Each ends when answers without one span the gap.
std::vector<Event> Stretches(std::span<const Observation> log,
                             const std::function<bool(const Sighting&, Time)>& chosen) {
  std::vector<Event> events;
  EventBuilder builder;
  std::optional<Time> first_empty;
  for (const Observation& observation : log) {
    std::vector<Subject> subjects;
    for (const Sighting& sighting : observation.sightings) {
      if (chosen(sighting, observation.time)) {
        subjects.push_back({.detection = sighting, .track = sighting.track});
      }
    }
    if (!subjects.empty()) {
      builder.Add(observation.time, subjects);
      first_empty.reset();
    } else if (!builder.empty()) {
      first_empty = first_empty.value_or(observation.time);
      if (observation.time - *first_empty < kVisitGap) continue;
      events.push_back(builder.Build());
      builder = {};
    }
  }
  if (!builder.empty()) events.emplace_back(builder.Build()).open = true;
  return events;
}

Event* Around(const Span& span, std::vector<Event>& events) {
  const Span near{.start = span.start - kVisitGap, .end = span.end + kVisitGap};
  const auto found =
      std::ranges::find_if(events, [&](const Event& event) { return event.span.Overlaps(near); });
  return found == events.end() ? nullptr : &*found;
}

void AddOnce(int label, std::vector<int>& labels) {
  if (std::ranges::find(labels, label) == labels.end()) labels.push_back(label);
}

// Scenery that leaves is part of the visit that took it away, or else an event of its own.
void AddVanishing(const Departure& departure, std::vector<Event>& events) {
  Event* event = Around(departure.when, events);
  if (event == nullptr) {
    EventBuilder builder;
    builder.Add(departure.when.start, {{Subject{.detection = departure.last}}});
    event = &events.emplace_back(builder.Build());
    event->span = departure.when;
  }
  AddOnce(departure.last.label, event->labels);
  AddOnce(departure.last.label, event->vanished);
  event->places.push_back(departure.last.box);
}

// One event for each person or animal that was never seen to move.
std::vector<Event> StillEvents(std::span<const Observation> log, const Stirrings& stirrings) {
  struct Sitter {
    EventBuilder builder;
    int finds = 0;
    bool open = true;
  };
  std::map<int, Sitter> sitters;
  std::set<int> moved;  // These have had their event.
  for (const Observation& observation : log) {
    for (const Sighting& sighting : observation.sightings) {
      if (sighting.IsSubject()) moved.insert(sighting.track);
      if (sighting.kind == Kind::kVehicle || moved.contains(sighting.track) ||
          stirrings.contains(sighting.track)) {
        continue;
      }
      const bool known = sitters.contains(sighting.track);
      if (sighting.stance == Stance::kScenery && known) sitters[sighting.track].open = false;
      if (sighting.verdict != Verdict::kFound) continue;
      Sitter& sitter = sitters[sighting.track];
      ++sitter.finds;
      if (sitter.open) sitter.builder.Add(observation.time, {{Subject{.detection = sighting}}});
    }
  }
  std::vector<Event> events;
  for (const auto& [track, sitter] : sitters) {
    Event& event = events.emplace_back(sitter.builder.Build());
    event.still = true;
    event.possible = sitter.finds < kFindsForStill && event.span.end < log.back().time;
  }
  return events;
}

std::vector<Scenery> FindScenery(std::span<const Observation> log, const Stirrings& stirrings) {
  std::map<int, Scenery> things;
  for (const Observation& observation : log) {
    for (const Sighting& sighting : observation.sightings) {
      const bool parked_from_start = sighting.stance == Stance::kUnmoved &&
                                     sighting.kind == Kind::kVehicle &&
                                     !stirrings.contains(sighting.track);
      if (sighting.verdict != Verdict::kFound) continue;
      if (sighting.stance != Stance::kScenery && !parked_from_start) continue;
      const Scenery seen{.detection = sighting,
                         .span = {.start = observation.time, .end = observation.time}};
      Scenery& thing = things.try_emplace(sighting.track, seen).first->second;
      thing.span.end = observation.time;
      if (sighting.score > thing.detection.score) thing.detection = seen.detection;
    }
  }
  std::vector<Scenery> list;
  for (const auto& [track, thing] : things) ListOnce(thing, list);
  return list;
}

}  // namespace

void ListOnce(const Scenery& thing, std::vector<Scenery>& list) {
  const auto same = std::ranges::find_if(list, [&](const Scenery& listed) {
    return Overlap(listed.detection.box, thing.detection.box) >= kSameSceneryOverlap;
  });
  if (same == list.end()) {
    list.push_back(thing);
  } else {
    same->span = {.start = std::min(same->span.start, thing.span.start),
                  .end = std::max(same->span.end, thing.span.end)};
  }
}

VideoEvents FindVideoEvents(std::span<const Observation> log) {
  const Stirrings stirrings = FindStirrings(log);
  std::vector<Event> events = Stretches(log, [&](const Sighting& sighting, Time time) {
    return IsSubject(sighting, time, stirrings);
  });
  for (const Observation& observation : log) {
    for (const Departure& departure : observation.departures) {
      if (departure.last.stance == Stance::kScenery) AddVanishing(departure, events);
    }
  }

  std::vector<Event> apart = StillEvents(log, stirrings);
  for (Event& unsure : Stretches(log, [](const Sighting& sighting, Time) {
         return sighting.Active() && !sighting.confirmed;
       })) {
    unsure.possible = true;
    // Doubts that lie within a visit are about that visit.
    const Event* visit = Around(unsure.span, events);
    if (visit == nullptr || unsure.span.Length() > visit->span.Length() + 2 * kVisitGap) {
      apart.push_back(std::move(unsure));
    }
  }
  events.insert(events.end(), apart.begin(), apart.end());
  std::ranges::stable_sort(events, {}, [](const Event& event) { return event.span.start; });
  return {.events = std::move(events), .scenery = FindScenery(log, stirrings)};
}

}  // namespace eyelid
