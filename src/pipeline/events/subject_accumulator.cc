#include "pipeline/events/subject_accumulator.h"

#include <algorithm>
#include <utility>

#include "base/lists.h"

namespace eyelid::pipeline {

void SubjectAccumulator::Entry::AddSighting(Time time, const vision::Sighting& sighting) {
  const auto add_waypoint = [&](const vision::Waypoint& waypoint) {
    if (!path.empty() && waypoint.time <= path.back().time) return;
    // A stay in one place needs only its first and last waypoints.
    const auto stays = [&](const vision::Waypoint& other) {
      return DistanceInLengths(other.box, path.end()[-2].box) < vision::kMinStepInLengths;
    };
    if (path.size() > 1 && stays(path.back()) && stays(waypoint)) path.pop_back();
    vision::AppendWaypoint(path, waypoint);
    for (int zone = 0; std::cmp_less(zone, vision::ZoneFilter::kMaxZones); ++zone) {
      if ((waypoint.zones >> zone & 1) != 0) AddOnce(zone, zones);
    }
  };
  if (!path.empty()) std::ranges::for_each(sighting.trajectory, add_waypoint);
  add_waypoint({.time = time, .box = sighting.box, .zones = sighting.zones});
  const float vote = votes[sighting.label] += sighting.score;
  if (!votes.contains(label) || vote > votes[label]) label = sighting.label;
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
    if (!entry.stationary || entry.label != sighting.label ||
        std::ranges::find(present, entry.track, &vision::Sighting::track) != present.end())
      continue;
    const float distance = DistanceInLengths(entry.path.back().box, sighting.box);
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

std::vector<Subject> SubjectAccumulator::Subjects(const Names& names) const {
  std::vector<Subject> subjects;
  for (const Entry& entry : entries_) {
    Subject& named = subjects.emplace_back(names.labels[entry.label].name, entry.path);
    for (vision::Waypoint& waypoint : named.path) waypoint.zones = 0;
    for (const int zone : entry.zones) named.zones.push_back(names.zones[zone].name);
  }
  return subjects;
}

std::vector<std::string> SubjectAccumulator::Labels(const Names& names) const {
  std::map<int, float> weights;
  for (const Entry& entry : entries_) weights[entry.label] += entry.votes.at(entry.label);
  std::vector<int> labels;
  labels.reserve(weights.size());
  for (const auto& [label, weight] : weights) labels.push_back(label);
  std::ranges::stable_sort(labels, std::greater(), [&](int label) { return weights[label]; });
  std::vector<std::string> named;
  for (const int label : labels) AddOnce(names.labels[label].name, named);
  return named;
}

}  // namespace eyelid::pipeline
