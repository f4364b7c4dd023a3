#include "vision/track/trajectory_linking.h"

#include <algorithm>

namespace eyelid::vision {
namespace {

// A tracker's box and the teacher's box are on the same subject if they overlap this much. It is
// low because the two frame a subject differently.
constexpr float kAgreeingOverlap = 0.25F;

}  // namespace

Trajectory TrajectoryAfter(const Waypoint& sighting, std::span<const Trajectory> trajectories) {
  Trajectory tracked_path;
  float best = kAgreeingOverlap;
  for (const Trajectory& trajectory : trajectories) {
    const auto later = std::ranges::upper_bound(trajectory, sighting.time, {}, &Waypoint::time);
    if (later == trajectory.begin()) continue;
    const float overlap = Iou(std::prev(later)->box, sighting.box);
    if (overlap <= best) continue;
    best = overlap;
    tracked_path.assign(later, trajectory.end());
  }
  return tracked_path;
}

Trajectory CorrectDrift(const Trajectory& tracked_path, Time since, const Waypoint& next) {
  if (tracked_path.empty() || Iou(tracked_path.back().box, next.box) < kAgreeingOverlap) return {};
  const Box& end = tracked_path.back().box;
  Trajectory corrected;
  for (const auto& [time, box, zones] : tracked_path) {
    if (time >= next.time) break;
    const Box aligned{box.x + next.box.x - end.x, box.y + next.box.y - end.y, next.box.width,
                      next.box.height};
    const auto share = static_cast<float>(Seconds(time - since) / Seconds(next.time - since));
    corrected.push_back(
        {.time = time, .box = Intersection(Interpolate(box, aligned, share), kWholePicture)});
  }
  return corrected;
}

}  // namespace eyelid::vision
