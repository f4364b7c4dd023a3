#include "track/pursuit.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/pairing.h"

namespace eyelid {
namespace {

// A follower's box wanders by less than this share of its size about someone who keeps still.
constexpr float kFidgetShare = 0.2F;
constexpr float kSameTargetOverlap = 0.2F;

}  // namespace

Pursuit::Pursuit(Recruit recruit, size_t frames_kept, const Plane& blank)
    : recruit_(std::move(recruit)), shots_(frames_kept, {.picture = blank}) {}

void Pursuit::Follow(Target& target, const Shot& shot) {
  target.fix = target.follower->Follow(shot.picture);
  const auto& [box, grip] = target.fix;
  if (grip == Grip::kLost) return;
  target.held = target.held || grip == Grip::kFirm;
  target.stirred = target.alarm.Sounds(GapsBetween(target.place, box)) || target.stirred;
  if (DistanceInLengths(box, target.trail.back().box) >= kLeastStepInLengths)
    Extend(target.trail, {.time = shot.time, .box = box});
}

bool Pursuit::DiscoveryDue(Time deadline) const {
  return !discovered_ || Back(0).time - *discovered_ >= deadline ||
         std::ranges::any_of(targets_, &Target::Decayed);
}

std::vector<Pursuit::Find> Pursuit::Identify(std::span<const Box> boxes) {
  const std::vector<std::optional<size_t>> partners =
      PairOff(boxes.size(), targets_.size(), [&](size_t box, size_t target) {
        const float overlap = Overlap(boxes[box], targets_[target].fix.box);
        return overlap >= kSameTargetOverlap ? std::optional(-overlap) : std::nullopt;
      });
  std::vector<Find> finds;
  finds.reserve(boxes.size());
  for (size_t i = 0; i < boxes.size(); ++i) {
    const std::optional<size_t>& partner = partners[i];
    finds.push_back({.id = partner ? targets_[*partner].id : next_id_++, .box = boxes[i]});
  }
  return finds;
}

std::optional<size_t> Pursuit::AgeOf(Time time) const {
  for (size_t age = 0; age < std::min(frames_, shots_.size()); ++age) {
    if (Back(age).time == time) return age;
  }
  return std::nullopt;
}

void Pursuit::Take(Time time, std::span<const Find> finds) {
  discovered_ = time;
  for (Target& target : targets_) target.missed = true;
  // Without its frame there is no knowing what a find looked like.
  const std::optional<size_t> age = AgeOf(time);
  if (!age) return;
  for (const auto& [id, box] : finds) {
    const auto known = std::ranges::find(targets_, id, &Target::id);
    Target& target = known != targets_.end() ? *known : targets_.emplace_back();
    target = {.id = id,
              .fix = {.box = box},
              .held = target.held,
              .follower = recruit_(Back(*age).picture, box),
              .place = box.Scaled(1 + 2 * kFidgetShare)};
    target.trail.reserve(kLongestTrail);
    target.trail.push_back({.time = time, .box = box});
    for (size_t later = *age; later > 0; --later) Follow(target, Back(later - 1));
  }
}

}  // namespace eyelid
