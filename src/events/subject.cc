#include "events/subject.h"

#include <algorithm>
#include <cmath>

#include "core/lists.h"
#include "core/pairing.h"
#include "core/sighting.h"

namespace eyelid {
namespace {

// A teacher's boxes on someone who stands shift by less than this, in their lengths.
constexpr float kLeastTravel = 0.5F;
// Of the picture. One who is close to the camera has no room to go further.
constexpr float kLongestLength = 0.3F;
// Both sides of a box change by this factor on a short walk toward the camera, and only one when
// someone sits down or is cut by the picture's edge.
constexpr float kLeastGrowth = 1.4F;

float Travel(const Box& a, const Box& b) {
  return std::max(
      DistanceInLengths(a, b),
      std::hypot(a.CentreX() - b.CentreX(), a.CentreY() - b.CentreY()) / kLongestLength);
}

}  // namespace

NamedSubject Named(const Subject& subject, std::span<const Label> labels,
                   std::span<const Zone> zones) {
  NamedSubject named{.label = labels[subject.label].name, .path = subject.path};
  for (Waypoint& waypoint : named.path) waypoint.zones = 0;
  for (const int zone : subject.zones) named.zones.push_back(zones[zone].name);
  return named;
}

const char* DirectionOf(const Trail& path) {
  const Box& first = path.front().box;
  const Box& last = path.back().box;
  const float across = last.CentreX() - first.CentreX();
  const float down = last.CentreY() - first.CentreY();
  const float travel = Travel(first, last);
  if (travel >= 2 * kLeastTravel && std::abs(across) > std::abs(down))
    return across > 0 ? "right" : "left";
  const auto outgrows = [](const Box& a, const Box& b) {
    return a.width > kLeastGrowth * b.width && a.height > kLeastGrowth * b.height;
  };
  if (outgrows(last, first)) return "nearer";
  if (outgrows(first, last)) return "farther";
  if (travel >= kLeastTravel) {
    if (std::abs(across) > std::abs(down)) return across > 0 ? "right" : "left";
    return down > 0 ? "down" : "up";
  }
  const bool went_away = std::ranges::any_of(
      path, [&](const Waypoint& waypoint) { return Travel(first, waypoint.box) >= kLeastTravel; });
  return went_away ? "back" : "none";
}

std::vector<NamedSubject> JoinOverBreak(std::vector<NamedSubject> before,
                                        const std::vector<NamedSubject>& after) {
  Time fell = Time::min();
  Time rose = Time::max();
  for (const NamedSubject& subject : before) fell = std::max(fell, subject.path.back().time);
  for (const NamedSubject& subject : after) rose = std::min(rose, subject.path.front().time);
  const auto partners = PairOff(after.size(), before.size(), [&](size_t later, size_t earlier) {
    const Waypoint& from = before[earlier].path.back();
    const Waypoint& to = after[later].path.front();
    const float distance = DistanceInLengths(from.box, to.box);
    const bool same = before[earlier].label == after[later].label && distance < kReachInLengths &&
                      fell - from.time <= kVisitGap && to.time - rose <= kVisitGap;
    return same ? std::optional(distance) : std::nullopt;
  });
  for (size_t i = 0; i < after.size(); ++i) {
    const std::optional<size_t>& partner = partners[i];
    NamedSubject& subject =
        partner ? before[*partner] : before.emplace_back(NamedSubject{.label = after[i].label});
    for (const Waypoint& waypoint : after[i].path) Extend(subject.path, waypoint);
    for (const std::string& zone : after[i].zones) AddOnce(zone, subject.zones);
  }
  return before;
}

}  // namespace eyelid
