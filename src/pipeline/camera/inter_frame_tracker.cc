#include "pipeline/camera/inter_frame_tracker.h"

#include <algorithm>
#include <utility>

#include "pipeline/camera/offline_scheduler.h"
#include "vision/track/patch_tracker.h"
#include "vision/track/trajectory_linking.h"

namespace eyelid::pipeline {
namespace {

// Carrying an answer forward costs each of these again, all at once.
constexpr int64_t kMaxFramesKept = 32;
// Between the boxes of someone who only gestures or turns.
constexpr float kStayedOverlap = 0.6F;

void DrawBrightness(const Image& thumbnail, Plane& picture) {
  for (size_t i = 0; i < picture.levels.size(); ++i)
    picture.levels[i] = thumbnail.pixels[i * Image::kChannels + Image::kGreen];
}

}  // namespace

// An overdue answer guides nothing, so its frame need not be kept.
InterFrameTracker::InterFrameTracker(Time frame_interval)
    : tracking_(vision::MakePatchTracker, std::min(kOverdue / frame_interval + 2, kMaxFramesKept),
                {vision::kThumbnailWidth, vision::kThumbnailHeight}) {}

void InterFrameTracker::Update(const vision::View& view, FrameState& state) {
  tracking_.Advance(view.time, [&](Plane& picture) { DrawBrightness(view.thumbnail, picture); });
  size_t subjects = 0;
  size_t decayed = 0;
  state.subject_moved = std::exchange(outrun_, false);
  for (const vision::DetectAndTrack::Target& target : tracking_.targets()) {
    const bool stirred = target.moved || target.Degraded();
    if (std::ranges::count(sitters_, target.id) > 0) {
      state.stationary_moved = state.stationary_moved || stirred;
      continue;
    }
    ++subjects;
    state.subject_moved = state.subject_moved || stirred;
    // One who is coming or going is bound to change, and one too fast or dim to hold would be lost
    // again.
    if (target.Degraded() && target.ever_tracked && !vision::AtSideEdge(target.result.box))
      ++decayed;
    if (target.result.quality == vision::TrackQuality::kGood)
      state.tracked |= vision::CellsUnder(target.result.box);
  }
  // In a crowd someone is always behind someone else.
  state.track_degraded = decayed > 0 && 2 * decayed >= subjects;
}

void InterFrameTracker::OnResponse(Time time, std::span<const vision::Sighting> sightings,
                                   const vision::Tracker& tracker) {
  tracking_.DropIf(
      [&](const vision::DetectAndTrack::Target& target) { return !tracker.IsSubject(target.id); });
  sitters_.clear();
  std::vector<vision::DetectAndTrack::Match> finds;
  for (const vision::Sighting& sighting : sightings) {
    if (!(sighting.IsSubject() || sighting.IsStationaryCandidate()) ||
        finds.size() == kMaxTrajectories)
      continue;
    finds.push_back({.id = sighting.track, .box = sighting.box});
    if (sighting.IsStationaryCandidate()) sitters_.push_back(sighting.track);
    const auto target =
        std::ranges::find(tracking_.targets(), sighting.track, &vision::DetectAndTrack::Target::id);
    if (sighting.motion_state == vision::MotionState::kMoving &&
        (target == tracking_.targets().end() ||
         Iou(target->trajectory.front().box, sighting.box) < kStayedOverlap))
      outrun_ = true;
  }
  tracking_.OnDetections(time, finds);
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
