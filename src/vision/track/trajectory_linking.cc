#include "vision/track/trajectory_linking.h"

#include <algorithm>

namespace eyelid::vision {
namespace {

// Between a follower's box and the teacher's on one subject, which differ in what they take in.
constexpr float kAgreeingOverlap = 0.25F;

}  // namespace

Trajectory TrajectoryAfter(const Waypoint& sighting, std::span<const Trajectory> trajectories) {
  Trajectory lead;
  float best = kAgreeingOverlap;
  for (const Trajectory& trajectory : trajectories) {
    const auto later = std::ranges::upper_bound(trajectory, sighting.time, {}, &Waypoint::time);
    if (later == trajectory.begin()) continue;
    const float overlap = Iou(std::prev(later)->box, sighting.box);
    if (overlap <= best) continue;
    best = overlap;
    lead.assign(later, trajectory.end());
  }
  return lead;
}

Trajectory CorrectDrift(const Trajectory& lead, Time since, const Waypoint& next) {
  if (lead.empty() || Iou(lead.back().box, next.box) < kAgreeingOverlap) return {};
  const Box& end = lead.back().box;
  Trajectory approach;
  for (const auto& [time, box, zones] : lead) {
    if (time >= next.time) break;
    const Box mended{box.x + next.box.x - end.x, box.y + next.box.y - end.y, next.box.width,
                     next.box.height};
    const auto share = static_cast<float>(Seconds(time - since) / Seconds(next.time - since));
    approach.push_back(
        {.time = time, .box = Intersection(Interpolate(box, mended, share), kWholePicture)});
  }
  return approach;
}

}  // namespace eyelid::vision
