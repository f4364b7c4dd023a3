#include "pipeline/events/event_builder.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

namespace eyelid::pipeline {
namespace {

// For this long, a stationary object may yet become scenery, turn out to have been a subject, or
// reappear from behind something.
constexpr Time kUndecided = 65s;
// This covers the gap that ends a visit, the tail of its clip, and a recheck.
constexpr Time kAfterVisit = 2 * vision::kVisitGap + 1s;
// A subject that has not moved for this long is scenery, so its event closes.
constexpr Time kStationaryOpenTime = 60s;

// A live log is twice as long as the event rules look back.
constexpr Time kLiveLogLength = 120s;
// A visit on a busy street may never end. The work for each observation grows with the log, and an
// event is stored and sent whole, so both are limited.
constexpr size_t kMaxLiveLogSize = 600;
constexpr size_t kMaxLiveSubjects = 50;
constexpr size_t kMaxLiveBoxes = 256;

auto ReportedFields(const Event& event) {
  return std::tie(event.span, event.labels, event.zones, event.departed_labels, event.subjects,
                  event.score, event.stationary, event.possible, event.open, event.unfinished,
                  event.first_empty);
}

bool SameKind(const Event& a, const Event& b) {
  return a.stationary == b.stationary && a.possible == b.possible;
}

// Two subjects that are stationary at the same time are told apart by their boxes.
bool MayBeSame(const Event& a, const Event& b) {
  return a.span.Overlaps(b.span) &&
         !(a.stationary && b.stationary && a.boxes.at(0) != b.boxes.at(0));
}

}  // namespace

void EventBuilder::Restore(Checkpoint checkpoint, std::optional<Time> start) {
  start_ = std::move(checkpoint);
  stationary_ = start_.stationary;
  next_track_ = start_.next_track;
  reported_tracks_.clear();
  for (const StationaryMap::Object& object : stationary_.objects)
    reported_tracks_.insert(object.last.track);
  log_.clear();
  logged_ = start ? std::optional(TimeSpan{*start, *start}) : std::nullopt;
  busy_until_ = Time::min();
  events_.clear();
  scenery_.clear();
  if (!start_.unfinished) return;
  const Event& event = events_.emplace_back(*start_.unfinished);
  logged_ = {.start = event.span.end, .end = event.first_empty.value_or(event.span.end)};
}

void EventBuilder::Add(Observation observation) {
  const Time start = logged_ ? logged_->start : observation.time;
  logged_ = {.start = start, .end = observation.time};
  const auto busy_for = [&](Time length) {
    busy_until_ = std::max(busy_until_, observation.time + length);
  };
  for (vision::Departure& departure : observation.departures) {
    departure.when = {.start = std::max(departure.when.start, start),
                      .end = std::max(departure.when.end, start)};
    busy_for(departure.last.motion_state == vision::MotionState::kScenery ? kUndecided
                                                                          : kAfterVisit);
  }
  for (const vision::Sighting& sighting : observation.sightings) {
    next_track_ = std::max(next_track_, sighting.track + 1);
    if (sighting.motion_state != vision::MotionState::kScenery)
      busy_for(sighting.motion_state == vision::MotionState::kMoving ? kAfterVisit : kUndecided);
  }
  stationary_.Update(observation.time, observation);
  log_.push_back(std::move(observation));
}

void EventBuilder::SetState(Event& event) const {
  const Time now = logged_.value().end;
  event.unfinished = event.open && !event.possible;
  if (!event.unfinished) event.first_empty.reset();
  if (event.stationary) event.open = now - event.span.start < kStationaryOpenTime;
  if (!options_.live) return;
  // One detection confirms a stationary subject only at the end of a file.
  event.possible = event.possible || (event.stationary && event.span.start == now);
  event.subjects.resize(std::min(event.subjects.size(), kMaxLiveSubjects));
  event.boxes.resize(std::min(event.boxes.size(), kMaxLiveBoxes));
}

void EventBuilder::AssignIds(std::vector<Event>& found, std::span<const Event> earlier) const {
  // Ids rise with time, so in this order the older of two events that have joined gives its id.
  std::map<int64_t, const Event*> unmatched;
  for (const Event& event : earlier) unmatched[event.id] = &event;
  for (const Event& event : events_) unmatched[event.id] = &event;
  for (Event& event : found) event.id = 0;
  // Later observations can turn a stationary or possible event into a visit, so a second pass also
  // matches events of different kinds.
  for (const bool same_kind_only : {true, false}) {
    for (Event& event : found) {
      if (event.id != 0) continue;
      const auto match = std::ranges::find_if(unmatched, [&](const auto& entry) {
        return MayBeSame(*entry.second, event) &&
               (!same_kind_only || SameKind(*entry.second, event));
      });
      if (match != unmatched.end()) event.id = unmatched.extract(match).key();
    }
  }
  for (Event& event : found) {
    if (event.id == 0) event.id = options_.new_id();
  }
}

EventBuilder::Changes EventBuilder::Update(const Names& names, std::span<const Event> earlier) {
  if (log_.empty()) return {};
  VideoEvents found = FindVideoEvents(log_, names, start_);
  for (Event& event : found.events) SetState(event);
  AssignIds(found.events, earlier);

  std::map<int64_t, Event> before;
  for (Event& event : std::exchange(events_, std::move(found.events)))
    before[event.id] = std::move(event);
  scenery_ = std::move(found.scenery);
  reported_tracks_ = std::move(found.reported_tracks);
  Changes changes;
  for (const Event& event : events_) {
    const auto old = before.extract(event.id);
    const bool new_best_frame = !old || old.mapped().best_time != event.best_time;
    if (new_best_frame || ReportedFields(event) != ReportedFields(old.mapped()))
      changes.push_back({.event = event, .new_best_frame = new_best_frame});
  }
  for (auto& [id, event] : before)
    changes.push_back({.event = std::move(event), .withdrawn = true});

  if (options_.live) Trim();
  if (options_.live && log_.size() >= kMaxLiveLogSize)
    std::ranges::move(Restart(), std::back_inserter(changes));
  return changes;
}

// Moves the start of the log forward, to a time that no event spans.
void EventBuilder::Trim() {
  Time cut = log_.back().time - kLiveLogLength;
  for (Time last = Time::max(); std::exchange(last, cut) != cut;) {
    for (const Event& event : events_) {
      if (event.open || event.unfinished || event.span.end + vision::kVisitGap >= cut)
        cut = std::min(cut, event.span.start);
    }
  }
  if (log_.front().time >= cut) return;
  StationaryMap stationary = start_.stationary;
  for (const Observation& observation : log_) {
    if (observation.time < cut) stationary.Update(observation.time, observation);
  }
  start_.stationary = ReportedOnly(std::move(stationary));
  start_.unfinished.reset();
  std::erase_if(events_, [&](const Event& event) { return event.span.start < cut; });
  std::erase_if(log_, [&](const Observation& observation) { return observation.time < cut; });
  for (Observation& observation : log_) {
    std::erase_if(observation.departures, [&](const vision::Departure& departure) {
      if (departure.when.start < cut) start_.stationary.Remove(departure.last);
      return departure.when.start < cut;
    });
  }
  logged_.value().start = log_.front().time;
}

// A person or animal whose event is only possible, or who was glimpsed during another's visit, is
// still due an event of their own.
StationaryMap EventBuilder::ReportedOnly(StationaryMap stationary) const {
  std::erase_if(stationary.objects, [&](const StationaryMap::Object& object) {
    return object.last.kind != vision::Kind::kVehicle &&
           !reported_tracks_.contains(object.last.track);
  });
  return stationary;
}

Checkpoint EventBuilder::MakeCheckpoint() const {
  Checkpoint checkpoint{.stationary = ReportedOnly(stationary_), .next_track = next_track_};
  for (const Event& event : events_) {
    if (event.unfinished) checkpoint.unfinished = event;
  }
  return checkpoint;
}

EventBuilder::Changes EventBuilder::Pause() {
  Changes changes;
  for (Event& event : events_) {
    if (std::exchange(event.open, false)) changes.push_back({.event = event});
  }
  return changes;
}

EventBuilder::Changes EventBuilder::Restart() {
  Changes changes;
  for (Event& event : events_) {
    if (!event.unfinished && std::exchange(event.open, false)) changes.push_back({.event = event});
  }
  Restore(MakeCheckpoint());
  return changes;
}

EventBuilder::Changes EventBuilder::End() {
  // A subject that had stopped has had its visit, and does not begin another by staying there.
  for (StationaryMap::Object& object : stationary_.objects) {
    if (object.last.Active()) object.last.motion_state = vision::MotionState::kScenery;
  }
  // Each unfinished event is marked open, so that Restart() reports it as it closes it.
  for (Event& event : events_) event.open = std::exchange(event.unfinished, false) || event.open;
  return Restart();
}

bool EventBuilder::FollowsGap(Time time, Time unbroken_since) const {
  return logged_ && (time < logged_->end || unbroken_since - logged_->end > kMaxStreamGap);
}

bool EventBuilder::InVisit() const { return std::ranges::any_of(events_, &Event::unfinished); }

}  // namespace eyelid::pipeline
