#include "vision/types/trajectory.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace eyelid::vision {

void AppendWaypoint(Trajectory& trajectory, const Waypoint& waypoint) {
  if (trajectory.size() >= kMaxWaypoints) {
    const auto interpolation_error = [&](size_t index) {
      const Waypoint& before = trajectory[index - 1];
      const Waypoint& after = trajectory[index + 1];
      const auto share = static_cast<float>(Seconds(trajectory[index].time - before.time) /
                                            Seconds(std::max(after.time - before.time, Time(1))));
      const Box interpolated = Interpolate(before.box, after.box, share);
      const Box& box = trajectory[index].box;
      return std::hypot(box.CentreX() - interpolated.CentreX(),
                        box.Bottom() - interpolated.Bottom());
    };
    const size_t most_redundant = std::ranges::min(
        std::views::iota(size_t{1}, trajectory.size() - 1), {}, interpolation_error);
    trajectory.erase(trajectory.begin() + static_cast<ptrdiff_t>(most_redundant));
  }
  trajectory.push_back(waypoint);
}

}  // namespace eyelid::vision
