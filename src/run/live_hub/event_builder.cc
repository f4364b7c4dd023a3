#include "run/live_hub/event_builder.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/lists.h"
#include "pipeline/events/video_events.h"

namespace eyelid::run {
namespace {

// The log is twice as long as the event rules look back.
constexpr Time kLogLength = 120s;
// The work for each observation grows with the log, and a busy street's visit may never end.
constexpr size_t kMaxLogSize = 600;
// This is the track and label of a placeholder sighting for the earlier part of an event.
constexpr int kCarried = -1;
// A subject that has not moved for this long is scenery, so its event closes.
constexpr Time kStationaryOpenTime = 60s;
constexpr float kSamePlaceIou = 0.5F;
constexpr size_t kMaxStationarySubjects = 32;
// An event is stored and sent whole, and an event on a busy street may never end.
constexpr size_t kMaxSubjects = 50;
constexpr Time kForgetStationaryAfter = std::chrono::hours(6);

bool Coincide(const Box& a, const Box& b) { return Iou(a, b) >= kSamePlaceIou; }

auto KeyFields(const LiveEvent& event) {
  return std::tie(event.span, event.labels, event.zones, event.departed_labels, event.subjects,
                  event.score, event.stationary, event.possible, event.open, event.unfinished,
                  event.first_empty);
}

std::vector<pipeline::NamedSubject> SubjectsOf(const LiveEvent& earlier,
                                               const pipeline::Event& found,
                                               const EventBuilder::Context& context) {
  std::vector<pipeline::NamedSubject> subjects;
  for (const pipeline::Subject& subject : found.subjects) {
    if (subject.label != kCarried)
      subjects.push_back(pipeline::WithNames(subject, context.labels, context.zones));
  }
  subjects = pipeline::JoinAcrossGap(earlier.subjects, subjects);
  subjects.resize(std::min(subjects.size(), kMaxSubjects));
  return subjects;
}

// Returns the last sighting of each track that had moved before `time`.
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
                           const std::vector<Box>& stationary)
    : new_id_(std::move(new_id)) {
  SetStationary(stationary);
  if (unfinished) CarryOver(*unfinished);
}

void EventBuilder::CarryOver(const LiveEvent& event) {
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

EventBuilder::Changes EventBuilder::ResetLog(bool carry) {
  SetStationary(Stationary());
  log_.clear();
  Changes changes;
  for (Entry& entry : std::exchange(entries_, {})) {
    LiveEvent& event = entry.event;
    if (carry && event.unfinished) {
      CarryOver(event);
    } else if (event.open || event.unfinished) {
      event.open = event.unfinished = false;
      changes.push_back({.event = event});
    }
  }
  return changes;
}

EventBuilder::Changes EventBuilder::Pause() {
  Changes changes;
  for (Entry& entry : entries_) {
    if (std::exchange(entry.event.open, false)) changes.push_back({.event = entry.event});
  }
  return changes;
}

bool EventBuilder::InVisit() const {
  return std::ranges::any_of(entries_, [](const Entry& entry) { return entry.event.unfinished; });
}

std::vector<Box> EventBuilder::StationaryBefore(Time time) const {
  std::vector<Box> boxes;
  const auto add = [&](const Box& box) {
    if (std::ranges::none_of(boxes, [&](const Box& known) { return Coincide(known, box); }))
      boxes.push_back(box);
  };
  for (const StationarySubject& subject : stationary_) add(subject.box);
  for (const Entry& entry : entries_) {
    if (!entry.event.stationary || entry.event.possible || entry.found.span.end >= time) continue;
    for (const vision::Detection& detection : entry.found.best_boxes) add(detection.box);
  }
  for (const auto& [track, last] : VisitorsBefore(log_, time)) {
    if (last.motion_state == vision::MotionState::kScenery && last.kind != vision::Kind::kVehicle)
      add(last.box);
  }
  // A new tracker would take a visitor who has stopped for a new subject that has never moved.
  if (!log_.empty() && log_.back().time < time) {
    for (const vision::Sighting& sighting : log_.back().sightings) {
      if (sighting.confirmed && sighting.motion_state == vision::MotionState::kStopped &&
          sighting.kind != vision::Kind::kVehicle)
        add(sighting.box);
    }
  }
  if (boxes.size() > kMaxStationarySubjects)
    boxes.erase(boxes.begin(), boxes.end() - kMaxStationarySubjects);
  return boxes;
}

void EventBuilder::SetStationary(const std::vector<Box>& boxes) {
  std::vector<StationarySubject> subjects;
  for (const Box& box : boxes) {
    const auto known = std::ranges::find(stationary_, box, &StationarySubject::box);
    subjects.push_back(known != stationary_.end() ? *known : StationarySubject{.box = box});
  }
  stationary_ = std::move(subjects);
}

// Without the start of the log, each known stationary subject would look like a new one that has
// never moved, so its sightings are removed.
void EventBuilder::RemoveStationarySightings(pipeline::Observation& observation) {
  for (StationarySubject& subject : stationary_) {
    const auto seen = std::erase_if(observation.sightings, [&](const vision::Sighting& sighting) {
      return !sighting.Active() && sighting.kind != vision::Kind::kVehicle &&
             Coincide(sighting.box, subject.box);
    });
    if (seen > 0 || !subject.last_seen) subject.last_seen = observation.time;
  }
  std::erase_if(stationary_, [&](const StationarySubject& subject) {
    return observation.time - subject.last_seen.value() > kForgetStationaryAfter ||
           std::ranges::any_of(observation.departures, [&](const vision::Departure& departure) {
             return Coincide(departure.last.box, subject.box);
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
  SetStationary(StationaryBefore(cut));
  std::erase_if(entries_, [&](const Entry& entry) { return entry.found.span.start < cut; });
  std::erase_if(log_,
                [&](const pipeline::Observation& observation) { return observation.time < cut; });
  for (pipeline::Observation& observation : log_) {
    RemoveStationarySightings(observation);
    std::erase_if(observation.departures,
                  [&](const vision::Departure& departure) { return departure.when.start < cut; });
  }
}

void EventBuilder::UpdateEntry(Entry& entry, pipeline::Event found, const Context& context,
                               Changes& changes) const {
  const LiveEvent earlier = entry.earlier.value_or(LiveEvent{.span = found.span});
  const Time now = log_.back().time;
  LiveEvent event = entry.event;
  event.span = {.start = earlier.span.start, .end = found.span.end};
  event.score = std::max(earlier.score, found.score);
  std::tie(event.labels, event.zones, event.departed_labels) =
      std::tie(earlier.labels, earlier.zones, earlier.departed_labels);
  for (const int label : found.labels) {
    if (label != kCarried) AddOnce(context.labels[label].name, event.labels);
  }
  for (const int label : found.departed_labels)
    AddOnce(context.labels[label].name, event.departed_labels);
  for (size_t zone = 0; zone < context.zones.size(); ++zone) {
    if ((found.zones >> zone & 1) != 0) AddOnce(context.zones[zone].name, event.zones);
  }
  event.subjects = SubjectsOf(earlier, found, context);
  event.stationary = found.stationary;
  // One detection of a stationary subject confirms an event only at the end of a file, and a live
  // log has no end.
  event.possible = found.possible || (found.stationary && found.span.start == now);
  event.open = found.stationary ? now - found.span.start < kStationaryOpenTime : found.open;
  event.unfinished = found.open && !found.possible;
  const auto after =
      std::ranges::upper_bound(log_, found.span.end, {}, &pipeline::Observation::time);
  event.first_empty =
      event.unfinished && after != log_.end() ? std::optional(after->time) : std::nullopt;

  Change change{.event = event};
  // A carried-over event keeps its snapshot, which is seldom worse than the first frame after a
  // break.
  if (!entry.earlier && (entry.found.labels.empty() || found.best_time != entry.found.best_time)) {
    change.best_time = found.best_time;
    change.best_boxes = found.best_boxes;
  }
  if (change.best_time || KeyFields(event) != KeyFields(entry.event))
    changes.push_back(std::move(change));
  entry.event = std::move(event);
  entry.found = std::move(found);
}

void EventBuilder::Reconcile(std::vector<pipeline::Event> found, const Context& context,
                             Changes& changes) {
  std::vector<Entry> unmatched = std::exchange(entries_, {});
  // Later observations can turn a stationary or possible event into a visit, so a second pass also
  // matches events of different kinds.
  for (const bool same_kind_only : {true, false}) {
    std::erase_if(found, [&](const pipeline::Event& event) {
      const auto match = std::ranges::find_if(unmatched, [&](const Entry& entry) {
        const bool alike =
            entry.found.stationary == event.stationary && entry.found.possible == event.possible;
        // Two subjects that are stationary at the same time are told apart by their boxes.
        const bool apart = event.stationary && entry.found.stationary &&
                           entry.found.boxes.at(0) != event.boxes.at(0);
        return entry.found.span.Overlaps(event.span) && !apart && (alike || !same_kind_only);
      });
      if (match == unmatched.end()) return false;
      UpdateEntry(entries_.emplace_back(std::move(*match)), event, context, changes);
      unmatched.erase(match);
      return true;
    });
  }
  for (pipeline::Event& event : found) {
    Entry& entry = entries_.emplace_back(
        Entry{.event = {.id = new_id_(), .source = context.source, .origin = context.origin}});
    UpdateEntry(entry, std::move(event), context, changes);
  }
  for (const Entry& entry : unmatched) changes.push_back({.event = entry.event, .withdrawn = true});
  // The entries are kept oldest first, so that the older one survives when two events merge.
  std::ranges::sort(entries_, {}, [](const Entry& entry) { return entry.event.id; });
}

EventBuilder::Changes EventBuilder::Add(pipeline::Observation observation, const Context& context) {
  Changes changes;
  if (!log_.empty() && (observation.time < log_.back().time ||
                        context.continuous_since - log_.back().time > kMaxStreamGap)) {
    changes = ResetLog(false);
  } else if (log_.size() >= kMaxLogSize) {
    changes = ResetLog(true);
  }
  RemoveStationarySightings(observation);
  const Time log_start = log_.empty() ? observation.time : log_.front().time;
  for (vision::Departure& departure : observation.departures) {
    departure.when = {.start = std::max(departure.when.start, log_start),
                      .end = std::max(departure.when.end, log_start)};
  }
  log_.push_back(std::move(observation));
  Reconcile(pipeline::FindVideoEvents(log_).events, context, changes);
  Trim(log_.back().time);
  return changes;
}

}  // namespace eyelid::run
