#include "run/live_hub/event_builder.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/lists.h"
#include "pipeline/events/video_events.h"

namespace eyelid::run {
namespace {

// Twice as far as hindsight reaches.
constexpr Time kLogLength = 120s;
// The work for each answer grows with the log, and a busy street's visit may never end.
constexpr size_t kLongestLog = 600;
// The track and label of a sighting that stands for the earlier part of an event.
constexpr int kCarried = -1;
// One who has not moved by then is scenery.
constexpr Time kStillOpen = 60s;
constexpr float kSamePlaceOverlap = 0.5F;
constexpr size_t kMaxResting = 32;
// An event is stored and sent whole, and a busy street's may never end.
constexpr size_t kMaxSubjects = 50;
constexpr Time kRestingRemembered = std::chrono::hours(6);

bool Coincide(const Box& a, const Box& b) { return Iou(a, b) >= kSamePlaceOverlap; }

auto Gist(const LiveEvent& event) {
  return std::tie(event.span, event.labels, event.zones, event.departed_labels, event.subjects,
                  event.score, event.stationary, event.possible, event.open, event.unfinished,
                  event.first_empty);
}

std::vector<pipeline::NamedSubject> SubjectsOf(const LiveEvent& earlier,
                                               const pipeline::Event& found,
                                               const EventBuilder::Context& setting) {
  std::vector<pipeline::NamedSubject> subjects;
  for (const pipeline::Subject& subject : found.subjects) {
    if (subject.label != kCarried)
      subjects.push_back(pipeline::WithNames(subject, setting.labels, setting.zones));
  }
  subjects = pipeline::JoinAcrossGap(earlier.subjects, subjects);
  subjects.resize(std::min(subjects.size(), kMaxSubjects));
  return subjects;
}

// The last sighting of each track that had moved by then.
std::map<int, vision::Sighting> VisitorsBefore(std::span<const pipeline::Observation> log,
                                               Time time) {
  std::map<int, vision::Sighting> visitors;
  for (const pipeline::Observation& observation : log) {
    for (const vision::Sighting& sighting : observation.sightings) {
      if ((sighting.IsSubject() && observation.time < time) || visitors.contains(sighting.track))
        visitors[sighting.track] = sighting;
    }
  }
  return visitors;
}

}  // namespace

EventBuilder::EventBuilder(std::function<int64_t()> new_id,
                           const std::optional<LiveEvent>& unfinished,
                           const std::vector<Box>& resting)
    : new_id_(std::move(new_id)) {
  SetResting(resting);
  if (unfinished) Carry(*unfinished);
}

void EventBuilder::Carry(const LiveEvent& event) {
  pipeline::Observation& last = log_.emplace_back();
  last.time = event.span.end;
  vision::Sighting& subject = last.sightings.emplace_back();
  subject.label = subject.track = kCarried;
  subject.motion_state = vision::MotionState::kMoving;
  subject.confirmed = true;
  if (event.first_empty) log_.emplace_back().time = *event.first_empty;
  entries_.push_back(
      {.event = event,
       .earlier = event,
       .found = {.span = {event.span.end, event.span.end}, .best_time = event.span.end}});
}

EventBuilder::Changes EventBuilder::Cut(bool carry) {
  SetResting(Stationary());
  log_.clear();
  Changes revisions;
  for (Entry& entry : std::exchange(entries_, {})) {
    LiveEvent& event = entry.event;
    if (carry && event.unfinished) {
      Carry(event);
    } else if (event.open || event.unfinished) {
      event.open = event.unfinished = false;
      revisions.push_back({.event = event});
    }
  }
  return revisions;
}

EventBuilder::Changes EventBuilder::Pause() {
  Changes revisions;
  for (Entry& entry : entries_) {
    if (std::exchange(entry.event.open, false)) revisions.push_back({.event = entry.event});
  }
  return revisions;
}

bool EventBuilder::InVisit() const {
  return std::ranges::any_of(entries_, [](const Entry& entry) { return entry.event.unfinished; });
}

std::vector<Box> EventBuilder::RestingBefore(Time time) const {
  std::vector<Box> places;
  const auto add = [&](const Box& place) {
    if (std::ranges::none_of(places, [&](const Box& known) { return Coincide(known, place); }))
      places.push_back(place);
  };
  for (const Sitter& sitter : resting_) add(sitter.place);
  for (const Entry& entry : entries_) {
    if (!entry.event.stationary || entry.event.possible || entry.found.span.end >= time) continue;
    for (const vision::Detection& detection : entry.found.best_boxes) add(detection.box);
  }
  for (const auto& [track, last] : VisitorsBefore(log_, time)) {
    if (last.motion_state == vision::MotionState::kScenery && last.kind != vision::Kind::kVehicle)
      add(last.box);
  }
  // To a new tracker, a visitor who is standing now would be someone new who has never moved.
  if (!log_.empty() && log_.back().time < time) {
    for (const vision::Sighting& sighting : log_.back().sightings) {
      if (sighting.confirmed && sighting.motion_state == vision::MotionState::kStopped &&
          sighting.kind != vision::Kind::kVehicle)
        add(sighting.box);
    }
  }
  if (places.size() > kMaxResting) places.erase(places.begin(), places.end() - kMaxResting);
  return places;
}

void EventBuilder::SetResting(const std::vector<Box>& places) {
  std::vector<Sitter> sitters;
  for (const Box& place : places) {
    const auto known = std::ranges::find(resting_, place, &Sitter::place);
    sitters.push_back(known != resting_.end() ? *known : Sitter{.place = place});
  }
  resting_ = std::move(sitters);
}

// Without the start of the log, each would pass for someone who has never moved.
void EventBuilder::LeaveOutResting(pipeline::Observation& observation) {
  for (Sitter& sitter : resting_) {
    const auto seen = std::erase_if(observation.sightings, [&](const vision::Sighting& sighting) {
      return !sighting.Active() && sighting.kind != vision::Kind::kVehicle &&
             Coincide(sighting.box, sitter.place);
    });
    if (seen > 0 || !sitter.last_seen) sitter.last_seen = observation.time;
  }
  std::erase_if(resting_, [&](const Sitter& sitter) {
    return observation.time - sitter.last_seen.value() > kRestingRemembered ||
           std::ranges::any_of(observation.departures, [&](const vision::Departure& departure) {
             return Coincide(departure.last.box, sitter.place);
           });
  });
}

void EventBuilder::Trim(Time now) {
  Time cut = now - kLogLength;
  for (bool moved = true; std::exchange(moved, false);) {
    for (const Entry& entry : entries_) {
      const TimeSpan span = entry.found.span;
      if (span.start >= cut ||
          (span.end + vision::kVisitGap < cut && !entry.event.open && !entry.event.unfinished))
        continue;
      cut = span.start;
      moved = true;
    }
  }
  if (log_.front().time >= cut) return;
  SetResting(RestingBefore(cut));
  std::erase_if(entries_, [&](const Entry& entry) { return entry.found.span.start < cut; });
  std::erase_if(log_,
                [&](const pipeline::Observation& observation) { return observation.time < cut; });
  for (pipeline::Observation& observation : log_) {
    LeaveOutResting(observation);
    std::erase_if(observation.departures,
                  [&](const vision::Departure& departure) { return departure.when.start < cut; });
  }
}

void EventBuilder::Revise(Entry& entry, pipeline::Event found, const Context& setting,
                          Changes& revisions) const {
  const LiveEvent earlier = entry.earlier.value_or(LiveEvent{.span = found.span});
  const Time now = log_.back().time;
  LiveEvent event = entry.event;
  event.span = {.start = earlier.span.start, .end = found.span.end};
  event.score = std::max(earlier.score, found.score);
  std::tie(event.labels, event.zones, event.departed_labels) =
      std::tie(earlier.labels, earlier.zones, earlier.departed_labels);
  for (const int label : found.labels) {
    if (label != kCarried) AddOnce(setting.labels[label].name, event.labels);
  }
  for (const int label : found.departed_labels)
    AddOnce(setting.labels[label].name, event.departed_labels);
  for (size_t zone = 0; zone < setting.zones.size(); ++zone) {
    if ((found.zones >> zone & 1) != 0) AddOnce(setting.zones[zone].name, event.zones);
  }
  event.subjects = SubjectsOf(earlier, found, setting);
  event.stationary = found.stationary;
  // One look at something that has not moved is enough only where a file ends.
  event.possible = found.possible || (found.stationary && found.span.start == now);
  event.open = found.stationary ? now - found.span.start < kStillOpen : found.open;
  event.unfinished = found.open && !found.possible;
  const auto after =
      std::ranges::upper_bound(log_, found.span.end, {}, &pipeline::Observation::time);
  event.first_empty =
      event.unfinished && after != log_.end() ? std::optional(after->time) : std::nullopt;

  Change revision{.event = event};
  // The earlier part has its picture, which is seldom worse than the first after a break.
  if (!entry.earlier && (entry.found.labels.empty() || found.best_time != entry.found.best_time)) {
    revision.best_time = found.best_time;
    revision.best_boxes = found.best_boxes;
  }
  if (revision.best_time || Gist(event) != Gist(entry.event))
    revisions.push_back(std::move(revision));
  entry.event = std::move(event);
  entry.found = std::move(found);
}

void EventBuilder::Reconcile(std::vector<pipeline::Event> found, const Context& setting,
                             Changes& revisions) {
  std::vector<Entry> unmatched = std::exchange(entries_, {});
  // Hindsight can make a visit of one who had not moved, or of what was only possible.
  for (const bool of_one_sort : {true, false}) {
    std::erase_if(found, [&](const pipeline::Event& event) {
      const auto match = std::ranges::find_if(unmatched, [&](const Entry& entry) {
        const bool alike =
            entry.found.stationary == event.stationary && entry.found.possible == event.possible;
        // Two who keep still at one time are told apart by their places.
        const bool apart = event.stationary && entry.found.stationary &&
                           entry.found.boxes.at(0) != event.boxes.at(0);
        return entry.found.span.Overlaps(event.span) && !apart && (alike || !of_one_sort);
      });
      if (match == unmatched.end()) return false;
      Revise(entries_.emplace_back(std::move(*match)), event, setting, revisions);
      unmatched.erase(match);
      return true;
    });
  }
  for (pipeline::Event& event : found) {
    Entry& entry = entries_.emplace_back(
        Entry{.event = {.id = new_id_(), .source = setting.source, .origin = setting.origin}});
    Revise(entry, std::move(event), setting, revisions);
  }
  for (const Entry& entry : unmatched)
    revisions.push_back({.event = entry.event, .withdrawn = true});
  // When two become one, the older lives on.
  std::ranges::sort(entries_, {}, [](const Entry& entry) { return entry.event.id; });
}

EventBuilder::Changes EventBuilder::Add(pipeline::Observation observation, const Context& setting) {
  Changes revisions;
  if (!log_.empty() && (observation.time < log_.back().time ||
                        setting.continuous_since - log_.back().time > kMaxStreamGap)) {
    revisions = Cut(false);
  } else if (log_.size() >= kLongestLog) {
    revisions = Cut(true);
  }
  LeaveOutResting(observation);
  const Time log_start = log_.empty() ? observation.time : log_.front().time;
  for (vision::Departure& departure : observation.departures) {
    departure.when = {.start = std::max(departure.when.start, log_start),
                      .end = std::max(departure.when.end, log_start)};
  }
  log_.push_back(std::move(observation));
  Reconcile(pipeline::FindVideoEvents(log_).events, setting, revisions);
  Trim(log_.back().time);
  return revisions;
}

}  // namespace eyelid::run
