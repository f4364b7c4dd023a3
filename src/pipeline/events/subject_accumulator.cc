#include "pipeline/events/subject_accumulator.h"

#include <algorithm>
#include <utility>

#include "base/lists.h"

namespace eyelid::pipeline {

void SubjectAccumulator::Entry::AddSighting(Time time, const vision::Sighting& sighting) {
  const auto add_waypoint = [&](const vision::Waypoint& waypoint) {
    if (!subject.path.empty() && waypoint.time <= subject.path.back().time) return;
    // A stay in one place needs only its first and last waypoints.
    const auto stays = [&](const vision::Waypoint& other) {
      return DistanceInLengths(other.box, subject.path.end()[-2].box) < vision::kMinStepInLengths;
    };
    if (subject.path.size() > 1 && stays(subject.path.back()) && stays(waypoint))
      subject.path.pop_back();
    vision::AppendWaypoint(subject.path, waypoint);
    for (int zone = 0; std::cmp_less(zone, vision::ZoneFilter::kMaxZones); ++zone) {
      if ((waypoint.zones >> zone & 1) != 0) AddOnce(zone, subject.zones);
    }
  };
  if (!subject.path.empty()) std::ranges::for_each(sighting.trajectory, add_waypoint);
  add_waypoint({.time = time, .box = sighting.box, .zones = sighting.zones});
  const float vote = votes[sighting.label] += sighting.score;
  if (!votes.contains(subject.label) || vote > votes[subject.label]) subject.label = sighting.label;
  track = sighting.track;
  stationary = sighting.motion_state != vision::MotionState::kMoving;
}

// A stationary subject that starts to move gets a new track, which begins about where the old one
// ended.
SubjectAccumulator::Entry& SubjectAccumulator::EntryFor(const vision::Sighting& sighting,
                                                        std::span<const vision::Sighting> present) {
  const auto known = std::ranges::find(entries_, sighting.track, &Entry::track);
  if (known != entries_.end()) return *known;
  Entry* nearest = nullptr;
  float nearest_distance = 1;
  for (Entry& entry : entries_) {
    if (!entry.stationary || entry.subject.label != sighting.label ||
        std::ranges::find(present, entry.track, &vision::Sighting::track) != present.end())
      continue;
    const float distance = DistanceInLengths(entry.subject.path.back().box, sighting.box);
    if (distance < nearest_distance) {
      nearest = &entry;
      nearest_distance = distance;
    }
  }
  return nearest != nullptr ? *nearest : entries_.emplace_back();
}

void SubjectAccumulator::Add(Time time, std::span<const vision::Sighting> sightings) {
  for (const vision::Sighting& sighting : sightings)
    EntryFor(sighting, sightings).AddSighting(time, sighting);
}

std::vector<Subject> SubjectAccumulator::Subjects() const {
  std::vector<Subject> subjects(entries_.size());
  std::ranges::transform(entries_, subjects.begin(), &Entry::subject);
  return subjects;
}

std::vector<int> SubjectAccumulator::Labels() const {
  std::map<int, float> weights;
  for (const Entry& entry : entries_)
    weights[entry.subject.label] += entry.votes.at(entry.subject.label);
  std::vector<int> labels;
  labels.reserve(weights.size());
  for (const auto& [label, weight] : weights) labels.push_back(label);
  std::ranges::stable_sort(labels, std::greater(), [&](int label) { return weights[label]; });
  return labels;
}

}  // namespace eyelid::pipeline
