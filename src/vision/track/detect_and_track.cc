#include "vision/track/detect_and_track.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/matching.h"

namespace eyelid::vision {
namespace {

// A tracker's box wanders by less than this share of its size around a stationary subject.
constexpr float kTrackerJitterShare = 0.2F;
constexpr float kSameTargetOverlap = 0.2F;

}  // namespace

DetectAndTrack::DetectAndTrack(TrackerFactory factory, size_t frames_kept, const Plane& blank)
    : factory_(std::move(factory)), buffer_(frames_kept, {.picture = blank}) {}

void DetectAndTrack::Track(Target& target, const BufferedFrame& frame) {
  target.result = target.tracker->Update(frame.picture);
  const auto& [box, quality] = target.result;
  if (quality == TrackQuality::kLost) return;
  target.ever_tracked = target.ever_tracked || quality == TrackQuality::kGood;
  target.moved = target.drift.Update(MarginsBetween(target.detected_area, box)) || target.moved;
  if (DistanceInLengths(box, target.trajectory.back().box) >= kMinStepInLengths)
    AppendWaypoint(target.trajectory, {.time = frame.time, .box = box});
}

bool DetectAndTrack::DetectionDue(Time deadline) const {
  return !last_detection_ || Back(0).time - *last_detection_ >= deadline ||
         std::ranges::any_of(targets_, &Target::Degraded);
}

std::vector<DetectAndTrack::Match> DetectAndTrack::Associate(std::span<const Box> boxes) {
  const std::vector<std::optional<size_t>> partners =
      MatchGreedily(boxes.size(), targets_.size(), [&](size_t box, size_t target) {
        const float overlap = Iou(boxes[box], targets_[target].result.box);
        return overlap >= kSameTargetOverlap ? std::optional(-overlap) : std::nullopt;
      });
  std::vector<Match> matches;
  matches.reserve(boxes.size());
  for (size_t i = 0; i < boxes.size(); ++i) {
    const std::optional<size_t>& partner = partners[i];
    matches.push_back({.id = partner ? targets_[*partner].id : next_id_++, .box = boxes[i]});
  }
  return matches;
}

std::optional<size_t> DetectAndTrack::AgeOf(Time time) const {
  for (size_t age = 0; age < std::min(frames_, buffer_.size()); ++age) {
    if (Back(age).time == time) return age;
  }
  return std::nullopt;
}

void DetectAndTrack::OnDetections(Time time, std::span<const Match> matches) {
  last_detection_ = time;
  for (Target& target : targets_) target.missed = true;
  // A tracker cannot be started without the frame in which its target was detected.
  const std::optional<size_t> age = AgeOf(time);
  if (!age) return;
  for (const auto& [id, box] : matches) {
    const auto known = std::ranges::find(targets_, id, &Target::id);
    Target& target = known != targets_.end() ? *known : targets_.emplace_back();
    target = {.id = id,
              .result = {.box = box},
              .ever_tracked = target.ever_tracked,
              .tracker = factory_(Back(*age).picture, box),
              .detected_area = box.Scaled(1 + 2 * kTrackerJitterShare)};
    target.trajectory.reserve(kMaxWaypoints);
    target.trajectory.push_back({.time = time, .box = box});
    for (size_t later = *age; later > 0; --later) Track(target, Back(later - 1));
  }
}

}  // namespace eyelid::vision
