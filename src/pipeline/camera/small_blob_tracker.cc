#include "pipeline/camera/small_blob_tracker.h"

#include <algorithm>
#include <cmath>

namespace eyelid::pipeline {
namespace {

// Glints seldom line up for this many frames, and nothing that sways goes this far.
constexpr int kFramesToProve = 5;
constexpr float kTravelToProvePx = 12;
// This first step allows for something that crosses the view in under two seconds.
constexpr float kMaxFirstStepPx = 20;
// A small blob may be this far from where its last step predicts. A low-contrast object shows only
// in parts, so its centroid wanders.
constexpr float kSlackPx = 2;
constexpr float kSlackPerStep = 0.5F;

}  // namespace

SmallBlobTracker::SmallBlobTracker() {
  tracks_.reserve(vision::kMaxBlobs);
  previous_tracks_.reserve(vision::kMaxBlobs);
}

bool SmallBlobTracker::Track::Travels() const {
  return frames >= kFramesToProve && travel_px >= kTravelToProvePx;
}

bool SmallBlobTracker::Update(std::span<const vision::Blob> small_blobs) {
  std::swap(tracks_, previous_tracks_);
  tracks_.clear();
  for (const vision::Blob& small_blob : small_blobs) {
    Track best{.small_blob = small_blob};
    for (const Track& before : previous_tracks_) {
      const float x = small_blob.x_px - before.small_blob.x_px;
      const float y = small_blob.y_px - before.small_blob.y_px;
      const float slack =
          before.frames == 1
              ? kMaxFirstStepPx
              : kSlackPx + kSlackPerStep * std::hypot(before.step_x_px, before.step_y_px);
      if (before.frames < best.frames ||
          std::hypot(x - before.step_x_px, y - before.step_y_px) > slack)
        continue;
      // The step is the mean over the whole track, so swaying to and fro adds up to no travel.
      const auto steps = static_cast<float>(before.frames);
      best = {.small_blob = small_blob,
              .step_x_px = std::lerp(before.step_x_px, x, 1 / steps),
              .step_y_px = std::lerp(before.step_y_px, y, 1 / steps),
              .frames = before.frames + 1,
              .frames_at_request = before.frames_at_request};
      best.travel_px = steps * std::hypot(best.step_x_px, best.step_y_px);
    }
    tracks_.push_back(best);
  }
  return std::ranges::any_of(tracks_, [](const Track& track) {
    return track.Travels() && track.frames >= 2 * track.frames_at_request;
  });
}

void SmallBlobTracker::OnRequest() {
  for (Track& track : tracks_) {
    if (track.Travels()) track.frames_at_request = track.frames;
  }
}

}  // namespace eyelid::pipeline
