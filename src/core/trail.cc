#include "core/trail.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace eyelid {

void Extend(Trail& trail, const Waypoint& waypoint) {
  if (trail.size() >= kLongestTrail) {
    const auto surprise = [&](size_t index) {
      const Waypoint& before = trail[index - 1];
      const Waypoint& after = trail[index + 1];
      const auto share = static_cast<float>(Seconds(trail[index].time - before.time) /
                                            Seconds(std::max(after.time - before.time, Time(1))));
      const Box implied = Blend(before.box, after.box, share);
      const Box& box = trail[index].box;
      return std::hypot(box.CentreX() - implied.CentreX(), box.Bottom() - implied.Bottom());
    };
    const size_t dullest =
        std::ranges::min(std::views::iota(size_t{1}, trail.size() - 1), {}, surprise);
    trail.erase(trail.begin() + static_cast<ptrdiff_t>(dullest));
  }
  trail.push_back(waypoint);
}

}  // namespace eyelid
