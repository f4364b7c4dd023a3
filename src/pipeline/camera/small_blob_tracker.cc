#include "pipeline/camera/small_blob_tracker.h"

#include <algorithm>
#include <cmath>

namespace eyelid::pipeline {
namespace {

// Glints seldom line up for this many frames, and nothing that sways goes this far.
constexpr int kFramesToProve = 5;
constexpr float kTravelToProvePx = 12;
// For something that crosses the view in under two seconds.
constexpr float kLongestFirstStepPx = 20;
// How far from where its last step points a speck may be. A faint thing shows only in parts, so its
// centroid wanders.
constexpr float kSlackPx = 2;
constexpr float kSlackPerStep = 0.5F;

}  // namespace

SmallBlobTracker::SmallBlobTracker() {
  tracks_.reserve(vision::kMaxBlobs);
  earlier_.reserve(vision::kMaxBlobs);
}

bool SmallBlobTracker::Track::Travels() const {
  return frames >= kFramesToProve && travel_px >= kTravelToProvePx;
}

bool SmallBlobTracker::Update(std::span<const vision::Blob> specks) {
  std::swap(tracks_, earlier_);
  tracks_.clear();
  for (const vision::Blob& speck : specks) {
    Track best{.speck = speck};
    for (const Track& before : earlier_) {
      const float x = speck.x_px - before.speck.x_px;
      const float y = speck.y_px - before.speck.y_px;
      const float slack =
          before.frames == 1
              ? kLongestFirstStepPx
              : kSlackPx + kSlackPerStep * std::hypot(before.step_x_px, before.step_y_px);
      if (before.frames < best.frames ||
          std::hypot(x - before.step_x_px, y - before.step_y_px) > slack)
        continue;
      // The step is the mean over the whole track, so swaying to and fro adds up to no travel.
      const auto steps = static_cast<float>(before.frames);
      best = {.speck = speck,
              .step_x_px = std::lerp(before.step_x_px, x, 1 / steps),
              .step_y_px = std::lerp(before.step_y_px, y, 1 / steps),
              .frames = before.frames + 1,
              .frames_at_look = before.frames_at_look};
      best.travel_px = steps * std::hypot(best.step_x_px, best.step_y_px);
    }
    tracks_.push_back(best);
  }
  return std::ranges::any_of(tracks_, [](const Track& track) {
    return track.Travels() && track.frames >= 2 * track.frames_at_look;
  });
}

void SmallBlobTracker::OnRequest() {
  for (Track& track : tracks_) {
    if (track.Travels()) track.frames_at_look = track.frames;
  }
}

}  // namespace eyelid::pipeline
