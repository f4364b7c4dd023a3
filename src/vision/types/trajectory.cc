#include "vision/types/trajectory.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace eyelid::vision {

void AppendWaypoint(Trajectory& trajectory, const Waypoint& waypoint) {
  if (trajectory.size() >= kMaxWaypoints) {
    const auto surprise = [&](size_t index) {
      const Waypoint& before = trajectory[index - 1];
      const Waypoint& after = trajectory[index + 1];
      const auto share = static_cast<float>(Seconds(trajectory[index].time - before.time) /
                                            Seconds(std::max(after.time - before.time, Time(1))));
      const Box implied = Interpolate(before.box, after.box, share);
      const Box& box = trajectory[index].box;
      return std::hypot(box.CentreX() - implied.CentreX(), box.Bottom() - implied.Bottom());
    };
    const size_t dullest =
        std::ranges::min(std::views::iota(size_t{1}, trajectory.size() - 1), {}, surprise);
    trajectory.erase(trajectory.begin() + static_cast<ptrdiff_t>(dullest));
  }
  trajectory.push_back(waypoint);
}

}  // namespace eyelid::vision
