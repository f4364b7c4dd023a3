#include "pipeline/events/subject.h"

#include <algorithm>
#include <cmath>

#include "base/lists.h"
#include "base/matching.h"
#include "vision/types/sighting.h"

namespace eyelid::pipeline {
namespace {

// A teacher's boxes on someone who is stationary shift by less than this, in box lengths.
constexpr float kMinTravel = 0.5F;
// A box length counts as at most this share of the picture, because a subject close to the camera
// has no room to go further.
constexpr float kMaxBoxLength = 0.3F;
// Both sides of a box change by this factor on a short walk toward the camera, and only one when
// someone sits down or is cut by the picture's edge.
constexpr float kMinGrowth = 1.4F;

float Travel(const Box& a, const Box& b) {
  return std::max(DistanceInLengths(a, b),
                  std::hypot(a.CentreX() - b.CentreX(), a.CentreY() - b.CentreY()) / kMaxBoxLength);
}

}  // namespace

const char* DirectionOf(const vision::Trajectory& path) {
  const Box& first = path.front().box;
  const Box& last = path.back().box;
  const float across = last.CentreX() - first.CentreX();
  const float down = last.CentreY() - first.CentreY();
  const float travel = Travel(first, last);
  if (travel >= 2 * kMinTravel && std::abs(across) > std::abs(down))
    return across > 0 ? "right" : "left";
  const auto outgrows = [](const Box& a, const Box& b) {
    return a.width > kMinGrowth * b.width && a.height > kMinGrowth * b.height;
  };
  if (outgrows(last, first)) return "nearer";
  if (outgrows(first, last)) return "farther";
  if (travel >= kMinTravel) {
    if (std::abs(across) > std::abs(down)) return across > 0 ? "right" : "left";
    return down > 0 ? "down" : "up";
  }
  const bool went_away = std::ranges::any_of(path, [&](const vision::Waypoint& waypoint) {
    return Travel(first, waypoint.box) >= kMinTravel;
  });
  return went_away ? "back" : "none";
}

std::vector<Subject> JoinAcrossGap(std::vector<Subject> before, const std::vector<Subject>& after) {
  Time gap_start = Time::min();
  Time gap_end = Time::max();
  for (const Subject& subject : before) gap_start = std::max(gap_start, subject.path.back().time);
  for (const Subject& subject : after) gap_end = std::min(gap_end, subject.path.front().time);
  const auto partners =
      MatchGreedily(after.size(), before.size(), [&](size_t later, size_t earlier) {
        const vision::Waypoint& from = before[earlier].path.back();
        const vision::Waypoint& to = after[later].path.front();
        const float distance = DistanceInLengths(from.box, to.box);
        const bool same =
            before[earlier].label == after[later].label && distance < vision::kMaxTravelInLengths &&
            gap_start - from.time <= vision::kVisitGap && to.time - gap_end <= vision::kVisitGap;
        return same ? std::optional(distance) : std::nullopt;
      });
  for (size_t i = 0; i < after.size(); ++i) {
    const std::optional<size_t>& partner = partners[i];
    Subject& subject =
        partner ? before[*partner] : before.emplace_back(Subject{.label = after[i].label});
    for (const vision::Waypoint& waypoint : after[i].path)
      vision::AppendWaypoint(subject.path, waypoint);
    for (const std::string& zone : after[i].zones) AddOnce(zone, subject.zones);
  }
  return before;
}

}  // namespace eyelid::pipeline
