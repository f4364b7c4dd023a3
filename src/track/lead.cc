#include "track/lead.h"

#include <algorithm>

namespace eyelid {
namespace {

// Between a follower's box and the teacher's on one subject, which differ in what they take in.
constexpr float kAgreeingOverlap = 0.25F;

}  // namespace

Trail LeadFrom(const Waypoint& sighting, std::span<const Trail> trails) {
  Trail lead;
  float best = kAgreeingOverlap;
  for (const Trail& trail : trails) {
    const auto later = std::ranges::upper_bound(trail, sighting.time, {}, &Waypoint::time);
    if (later == trail.begin()) continue;
    const float overlap = Overlap(std::prev(later)->box, sighting.box);
    if (overlap <= best) continue;
    best = overlap;
    lead.assign(later, trail.end());
  }
  return lead;
}

Trail Approach(const Trail& lead, Time since, const Waypoint& next) {
  if (lead.empty() || Overlap(lead.back().box, next.box) < kAgreeingOverlap) return {};
  const Box& end = lead.back().box;
  Trail approach;
  for (const auto& [time, box, zones] : lead) {
    if (time >= next.time) break;
    const Box mended{box.x + next.box.x - end.x, box.y + next.box.y - end.y, next.box.width,
                     next.box.height};
    const auto share = static_cast<float>(Seconds(time - since) / Seconds(next.time - since));
    approach.push_back(
        {.time = time, .box = Intersection(Blend(box, mended, share), kWholePicture)});
  }
  return approach;
}

}  // namespace eyelid
