#include "vision/track/detect_and_track.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/matching.h"

namespace eyelid::vision {
namespace {

// A follower's box wanders by less than this share of its size about someone who keeps still.
constexpr float kFidgetShare = 0.2F;
constexpr float kSameTargetOverlap = 0.2F;

}  // namespace

DetectAndTrack::DetectAndTrack(TrackerFactory factory, size_t frames_kept, const Plane& blank)
    : factory_(std::move(factory)), shots_(frames_kept, {.picture = blank}) {}

void DetectAndTrack::Track(Target& target, const BufferedFrame& shot) {
  target.result = target.tracker->Update(shot.picture);
  const auto& [box, grip] = target.result;
  if (grip == TrackQuality::kLost) return;
  target.ever_tracked = target.ever_tracked || grip == TrackQuality::kGood;
  target.moved = target.drift.Update(MarginsBetween(target.detected_area, box)) || target.moved;
  if (DistanceInLengths(box, target.trajectory.back().box) >= kMinStepInLengths)
    AppendWaypoint(target.trajectory, {.time = shot.time, .box = box});
}

bool DetectAndTrack::DetectionDue(Time deadline) const {
  return !discovered_ || Back(0).time - *discovered_ >= deadline ||
         std::ranges::any_of(targets_, &Target::Degraded);
}

std::vector<DetectAndTrack::Match> DetectAndTrack::Associate(std::span<const Box> boxes) {
  const std::vector<std::optional<size_t>> partners =
      MatchGreedily(boxes.size(), targets_.size(), [&](size_t box, size_t target) {
        const float overlap = Iou(boxes[box], targets_[target].result.box);
        return overlap >= kSameTargetOverlap ? std::optional(-overlap) : std::nullopt;
      });
  std::vector<Match> finds;
  finds.reserve(boxes.size());
  for (size_t i = 0; i < boxes.size(); ++i) {
    const std::optional<size_t>& partner = partners[i];
    finds.push_back({.id = partner ? targets_[*partner].id : next_id_++, .box = boxes[i]});
  }
  return finds;
}

std::optional<size_t> DetectAndTrack::AgeOf(Time time) const {
  for (size_t age = 0; age < std::min(frames_, shots_.size()); ++age) {
    if (Back(age).time == time) return age;
  }
  return std::nullopt;
}

void DetectAndTrack::OnDetections(Time time, std::span<const Match> finds) {
  discovered_ = time;
  for (Target& target : targets_) target.missed = true;
  // Without its frame there is no knowing what a find looked like.
  const std::optional<size_t> age = AgeOf(time);
  if (!age) return;
  for (const auto& [id, box] : finds) {
    const auto known = std::ranges::find(targets_, id, &Target::id);
    Target& target = known != targets_.end() ? *known : targets_.emplace_back();
    target = {.id = id,
              .result = {.box = box},
              .ever_tracked = target.ever_tracked,
              .tracker = factory_(Back(*age).picture, box),
              .detected_area = box.Scaled(1 + 2 * kFidgetShare)};
    target.trajectory.reserve(kMaxWaypoints);
    target.trajectory.push_back({.time = time, .box = box});
    for (size_t later = *age; later > 0; --later) Track(target, Back(later - 1));
  }
}

}  // namespace eyelid::vision
