#include "pipeline/events/video_events.h"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "base/lists.h"
#include "pipeline/events/event_accumulator.h"

namespace eyelid::pipeline {
namespace {

// A stationary subject that the teacher finds only once, in many calls, is only a possible event.
constexpr int kMinStationaryDetections = 2;

// The departures, by track, of objects that were not later found to have been only hidden.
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

// Returns when a track that had never moved began to, if that was before it became scenery.
std::optional<Time> FirstMovement(int track, const Departures& departures) {
  const auto found = departures.find(track);
  if (found == departures.end() ||
      found->second.last.motion_state != vision::MotionState::kNeverMoved)
    return std::nullopt;
  return found->second.when.start;
}

// Returns the tracks of the objects that were stationary before the log began.
std::set<int> KnownTracks(std::span<const Observation> log, StationaryMap stationary) {
  std::set<int> tracks;
  for (const StationaryMap::Object& object : stationary.objects) tracks.insert(object.last.track);
  for (const Observation& observation : log) {
    for (const vision::Sighting& sighting : observation.sightings) {
      if (!sighting.Active() && stationary.Find(sighting) != nullptr) tracks.insert(sighting.track);
    }
    for (const vision::Departure& departure : observation.departures)
      stationary.Remove(departure.last);
  }
  return tracks;
}

// In hindsight, an object that was in view from the start and then moved is a subject: a person or
// animal for all of that time, and a vehicle, which may have been parked, only as it set off.
bool IsSubject(const vision::Sighting& sighting, Time time, const Departures& departures) {
  if (sighting.motion_state != vision::MotionState::kNeverMoved) return sighting.IsSubject();
  const std::optional<Time> first_movement = FirstMovement(sighting.track, departures);
  return sighting.confirmed && first_movement &&
         (sighting.kind != vision::Kind::kVehicle || *first_movement - time <= vision::kVisitGap);
}

// Makes an event of each visit by a `chosen` sighting. A visit is not over while a stopped
// subject's track outlives it, which shows that the subject was only hidden.
std::vector<Event> GroupIntoEvents(
    std::span<const Observation> log, const Names& names, const std::optional<Event>& unfinished,
    const std::function<bool(const vision::Sighting&, Time)>& chosen) {
  std::map<int, Time> last_active;  // The last active time of each track.
  for (const Observation& observation : log) {
    for (const vision::Sighting& sighting : observation.sightings) {
      if (sighting.Active() && chosen(sighting, observation.time))
        last_active[sighting.track] = observation.time;
    }
  }
  std::vector<Event> events;
  EventAccumulator accumulator(unfinished);
  vision::AbsenceTimer absence(unfinished ? unfinished->first_empty : std::nullopt);
  const auto add_event = [&](bool open) {
    Event& event = events.emplace_back(std::exchange(accumulator, {}).Build(names));
    event.open = open;
    event.first_empty = open ? absence.since() : std::nullopt;
  };
  Time lasts_until = Time::min();
  for (const Observation& observation : log) {
    std::vector<vision::Sighting> subjects;
    for (const vision::Sighting& sighting : observation.sightings) {
      if (!chosen(sighting, observation.time)) continue;
      subjects.push_back(sighting);
      if (sighting.motion_state == vision::MotionState::kStopped)
        lasts_until = std::max(lasts_until, last_active.at(sighting.track));
    }
    absence.Update(observation.time, !subjects.empty());
    if (!subjects.empty()) accumulator.Add(observation.time, subjects);
    if (!accumulator.empty() && absence.visit_over() && observation.time >= lasts_until)
      add_event(false);
  }
  if (!accumulator.empty()) add_event(true);
  return events;
}

Event* EventNear(const TimeSpan& span, std::vector<Event>& events) {
  const TimeSpan near{.start = span.start - vision::kVisitGap, .end = span.end + vision::kVisitGap};
  const auto found =
      std::ranges::find_if(events, [&](const Event& event) { return event.span.Overlaps(near); });
  return found == events.end() ? nullptr : &*found;
}

// Scenery that leaves is part of the visit that took it away, or else an event of its own.
void AddSceneryDeparture(const vision::Departure& departure, const Names& names,
                         std::vector<Event>& events) {
  Event* event = EventNear(departure.when, events);
  if (event == nullptr) {
    EventAccumulator accumulator;
    accumulator.Add(departure.when.start, {&departure.last, 1});
    event = &events.emplace_back(accumulator.Build(names));
    event->span = departure.when;
  }
  AddOnce(names.labels[departure.last.label].name, event->labels);
  AddOnce(names.labels[departure.last.label].name, event->departed_labels);
  event->boxes.push_back(departure.last.box);
}

struct StationaryCandidate {
  EventAccumulator accumulator;
  int detections = 0;
  int detections_between_visits = 0;
};

// Returns, by track, each person or animal that was never seen to move, apart from the `reported`
// tracks. It adds to those the tracks that have had a visit.
std::map<int, StationaryCandidate> FindStationary(std::span<const Observation> log,
                                                  const Departures& departures,
                                                  std::set<int>& reported,
                                                  std::vector<Event>& visits) {
  std::map<int, StationaryCandidate> candidates;
  for (const Observation& observation : log) {
    std::set<int> counted;
    for (const vision::Sighting& sighting : observation.sightings) {
      if (sighting.Active()) reported.insert(sighting.track);
      if (sighting.kind == vision::Kind::kVehicle || sighting.verdict != vision::Verdict::kFound ||
          reported.contains(sighting.track) || FirstMovement(sighting.track, departures) ||
          !counted.insert(sighting.track).second) {
        continue;
      }
      StationaryCandidate& candidate = candidates[sighting.track];
      ++candidate.detections;
      if (EventNear({.start = observation.time, .end = observation.time}, visits) == nullptr) {
        ++candidate.detections_between_visits;
      }
      if (candidate.accumulator.empty() || sighting.motion_state != vision::MotionState::kScenery) {
        candidate.accumulator.Add(observation.time, {&sighting, 1});
      }
    }
  }
  return candidates;
}

// Returns an event for each of those, and adds the tracks of the confirmed ones to `reported`.
std::vector<Event> StationaryEvents(std::span<const Observation> log, const Departures& departures,
                                    const Names& names, std::set<int>& reported,
                                    std::vector<Event>& visits) {
  std::vector<Event> events;
  for (const auto& [track, candidate] : FindStationary(log, departures, reported, visits)) {
    Event event = candidate.accumulator.Build(names);
    const auto teacher_calls = std::ranges::count_if(
        log, [&](const Observation& observation) { return observation.time >= event.span.start; });
    // Occasional detections during a visit are its own subjects, too small or dim to show as
    // moving.
    if (candidate.detections_between_visits == 0 &&
        2 * int64_t{candidate.detections} < teacher_calls) {
      if (Event* visit = EventNear(event.span, visits)) AddOnce(event.labels[0], visit->labels);
      continue;
    }
    if (candidate.detections >= kMinStationaryDetections) reported.insert(track);
    event.stationary = true;
    event.possible =
        candidate.detections < std::min<int64_t>(kMinStationaryDetections, teacher_calls);
    events.push_back(std::move(event));
  }
  return events;
}

std::vector<Scenery> FindScenery(std::span<const Observation> log, const Departures& departures) {
  std::map<int, Scenery> objects;
  for (const Observation& observation : log) {
    for (const vision::Sighting& sighting : observation.sightings) {
      const bool parked_from_start = sighting.motion_state == vision::MotionState::kNeverMoved &&
                                     sighting.kind == vision::Kind::kVehicle &&
                                     !FirstMovement(sighting.track, departures);
      if (sighting.verdict != vision::Verdict::kFound) continue;
      if (sighting.motion_state != vision::MotionState::kScenery && !parked_from_start) continue;
      const Scenery seen{.detection = sighting,
                         .span = {.start = observation.time, .end = observation.time}};
      Scenery& object = objects.try_emplace(sighting.track, seen).first->second;
      object.span.end = observation.time;
      if (sighting.score > object.detection.score) object.detection = seen.detection;
    }
  }
  std::vector<Scenery> list;
  for (const auto& [track, object] : objects) AddSceneryOnce(object, list);
  return list;
}

}  // namespace

void AddSceneryOnce(const Scenery& object, std::vector<Scenery>& list) {
  const auto same = std::ranges::find_if(list, [&](const Scenery& listed) {
    return Coincide(listed.detection.box, object.detection.box);
  });
  if (same == list.end()) {
    list.push_back(object);
  } else {
    same->span = {.start = std::min(same->span.start, object.span.start),
                  .end = std::max(same->span.end, object.span.end)};
  }
}

VideoEvents FindVideoEvents(std::span<const Observation> log, const Names& names,
                            const Checkpoint& start) {
  const Departures departures = FindDepartures(log);
  std::set<int> known = KnownTracks(log, start.stationary);
  std::vector<Event> events = GroupIntoEvents(
      log, names, start.unfinished, [&](const vision::Sighting& sighting, Time time) {
        return known.contains(sighting.track) ? sighting.IsSubject()
                                              : IsSubject(sighting, time, departures);
      });
  for (const auto& [track, departure] : departures) {
    if (departure.last.motion_state == vision::MotionState::kScenery)
      AddSceneryDeparture(departure, names, events);
  }

  std::vector<Event> separate = StationaryEvents(log, departures, names, known, events);
  for (Event& unsure :
       GroupIntoEvents(log, names, std::nullopt, [](const vision::Sighting& sighting, Time) {
         return sighting.Active() && !sighting.confirmed;
       })) {
    unsure.possible = true;
    // Unsure detections that lie within a visit belong to that visit.
    const Event* visit = EventNear(unsure.span, events);
    if (visit == nullptr || unsure.span.Length() > visit->span.Length() + 2 * vision::kVisitGap) {
      separate.push_back(std::move(unsure));
    }
  }
  events.insert(events.end(), separate.begin(), separate.end());
  std::ranges::stable_sort(events, {}, [](const Event& event) { return event.span.start; });
  return {.events = std::move(events),
          .scenery = FindScenery(log, departures),
          .reported_tracks = std::move(known)};
}

}  // namespace eyelid::pipeline
