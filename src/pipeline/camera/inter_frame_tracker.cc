#include "pipeline/camera/inter_frame_tracker.h"

#include <algorithm>
#include <utility>

#include "pipeline/camera/offline_scheduler.h"
#include "vision/track/patch_tracker.h"
#include "vision/track/trajectory_linking.h"

namespace eyelid::pipeline {
namespace {

// The buffer is limited because a late response is tracked through all of its frames at once.
constexpr int64_t kMaxFramesKept = 32;
// The boxes of someone who only gestures or turns overlap by at least this much.
constexpr float kStayedIou = 0.6F;

void DrawBrightness(const Image& thumbnail, Plane& picture) {
  for (size_t i = 0; i < picture.levels.size(); ++i)
    picture.levels[i] = thumbnail.pixels[i * Image::kChannels + Image::kGreen];
}

}  // namespace

// An overdue response guides nothing, so frames older than kOverdue need not be kept.
InterFrameTracker::InterFrameTracker(Time frame_interval)
    : tracking_(vision::MakePatchTracker, std::min(kOverdue / frame_interval + 2, kMaxFramesKept),
                {vision::kThumbnailWidth, vision::kThumbnailHeight}) {}

void InterFrameTracker::Update(const vision::View& view, FrameState& state) {
  tracking_.Advance(view.time, [&](Plane& picture) { DrawBrightness(view.thumbnail, picture); });
  size_t subjects = 0;
  size_t degraded = 0;
  state.subject_moved = std::exchange(detected_motion_, false);
  for (const vision::DetectAndTrack::Target& target : tracking_.targets()) {
    const bool moved = target.moved || target.Degraded();
    if (std::ranges::count(stationary_ids_, target.id) > 0) {
      state.stationary_moved = state.stationary_moved || moved;
      continue;
    }
    ++subjects;
    state.subject_moved = state.subject_moved || moved;
    // A subject that is entering or leaving is bound to change, and one too fast or dim to track
    // would only be lost again, so neither counts as degraded.
    if (target.Degraded() && target.ever_tracked && !vision::AtSideEdge(target.result.box))
      ++degraded;
    if (target.result.quality == vision::TrackQuality::kGood)
      state.tracked |= vision::CellsUnder(target.result.box);
  }
  // In a crowd someone is always occluded, so at least half of the tracks must have degraded.
  state.track_degraded = degraded > 0 && 2 * degraded >= subjects;
}

void InterFrameTracker::OnResponse(Time time, std::span<const vision::Sighting> sightings,
                                   const vision::Tracker& tracker) {
  tracking_.DropIf(
      [&](const vision::DetectAndTrack::Target& target) { return !tracker.IsSubject(target.id); });
  stationary_ids_.clear();
  std::vector<vision::DetectAndTrack::Match> matches;
  for (const vision::Sighting& sighting : sightings) {
    if (!(sighting.IsSubject() || sighting.IsStationaryCandidate()) ||
        matches.size() == kMaxTrajectories)
      continue;
    matches.push_back({.id = sighting.track, .box = sighting.box});
    if (sighting.IsStationaryCandidate()) stationary_ids_.push_back(sighting.track);
    const auto target =
        std::ranges::find(tracking_.targets(), sighting.track, &vision::DetectAndTrack::Target::id);
    if (sighting.motion_state == vision::MotionState::kMoving &&
        (target == tracking_.targets().end() ||
         Iou(target->trajectory.front().box, sighting.box) < kStayedIou))
      detected_motion_ = true;
  }
  tracking_.OnDetections(time, matches);
}

std::vector<vision::Trajectory> InterFrameTracker::Trajectories(Time until) const {
  std::vector<vision::Trajectory> trajectories;
  for (const vision::DetectAndTrack::Target& target : tracking_.targets()) {
    const auto end =
        std::ranges::upper_bound(target.trajectory, until, {}, &vision::Waypoint::time);
    if (end - target.trajectory.begin() > 1 && trajectories.size() < kMaxTrajectories)
      trajectories.emplace_back(target.trajectory.begin(), end);
  }
  return trajectories;
}

}  // namespace eyelid::pipeline
