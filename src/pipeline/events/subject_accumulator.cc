#include "pipeline/events/subject_accumulator.h"

#include <algorithm>
#include <utility>

#include "base/lists.h"

namespace eyelid::pipeline {

void SubjectAccumulator::Member::Note(Time time, const vision::Sighting& sighting) {
  const auto pass = [&](const vision::Waypoint& waypoint) {
    if (!subject.path.empty() && waypoint.time <= subject.path.back().time) return;
    // Of a spell in one place, the two ends say it all.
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
  if (!subject.path.empty()) std::ranges::for_each(sighting.trajectory, pass);
  pass({.time = time, .box = sighting.box, .zones = sighting.zones});
  const float vote = votes[sighting.label] += sighting.score;
  if (!votes.contains(subject.label) || vote > votes[subject.label]) subject.label = sighting.label;
  track = sighting.track;
  at_rest = sighting.motion_state != vision::MotionState::kMoving;
}

// One who sets off from rest gets a new track, which begins about where the old one ended.
SubjectAccumulator::Member& SubjectAccumulator::MemberFor(
    const vision::Sighting& sighting, std::span<const vision::Sighting> present) {
  const auto known = std::ranges::find(members_, sighting.track, &Member::track);
  if (known != members_.end()) return *known;
  Member* nearest = nullptr;
  float nearest_distance = 1;
  for (Member& member : members_) {
    if (!member.at_rest || member.subject.label != sighting.label ||
        std::ranges::find(present, member.track, &vision::Sighting::track) != present.end())
      continue;
    const float distance = DistanceInLengths(member.subject.path.back().box, sighting.box);
    if (distance < nearest_distance) {
      nearest = &member;
      nearest_distance = distance;
    }
  }
  return nearest != nullptr ? *nearest : members_.emplace_back();
}

void SubjectAccumulator::Add(Time time, std::span<const vision::Sighting> sightings) {
  for (const vision::Sighting& sighting : sightings)
    MemberFor(sighting, sightings).Note(time, sighting);
}

std::vector<Subject> SubjectAccumulator::Subjects() const {
  std::vector<Subject> subjects(members_.size());
  std::ranges::transform(members_, subjects.begin(), &Member::subject);
  return subjects;
}

std::vector<int> SubjectAccumulator::Labels() const {
  std::map<int, float> weights;
  for (const Member& member : members_)
    weights[member.subject.label] += member.votes.at(member.subject.label);
  std::vector<int> labels;
  labels.reserve(weights.size());
  for (const auto& [label, weight] : weights) labels.push_back(label);
  std::ranges::stable_sort(labels, std::greater(), [&](int label) { return weights[label]; });
  return labels;
}

}  // namespace eyelid::pipeline
