#include "pipeline/camera/blob_tracker.h"

#include <algorithm>
#include <cmath>

namespace eyelid::pipeline {
namespace {

// This step between frames allows for something that crosses the view in under a second.
constexpr float kMaxBlobStepPx = 40;
// A blob may be lost for a few frames, as behind a post.
constexpr Time kMaxBlobUnseen = 1s;
// A blob that has moved by less than this, and not doubled in size, shows the teacher nothing new.
constexpr float kMinTravelPx = 4;

// A blob's first request is at the last frame before this age. Any sooner, only a sliver may show.
constexpr Time kFirstRequestBy = 500ms;
// Teachers overlook a subject for a second at a time, so one request is too few. The wait for the
// next request is the track's age at the last one, within these limits.
constexpr Time kMinBlobInterval = 700ms;
constexpr Time kMaxBlobInterval = 3s;

float Distance(const vision::Blob& a, const vision::Blob& b) {
  return std::hypot(a.x_px - b.x_px, a.y_px - b.y_px);
}

}  // namespace

BlobTracker::BlobTracker() { tracks_.reserve(vision::kMaxBlobs); }

bool BlobTracker::Track::RequestDue(Time now, Time interval) const {
  if (last_seen != now) return false;
  if (!last_request) return now + interval - first_seen > kFirstRequestBy;
  const bool moved = Distance(blob, blob_at_request) >= kMinTravelPx ||
                     blob.area_px >= 2 * blob_at_request.area_px;
  const Time wait =
      classified ? kMaxBlobInterval
                 : std::clamp(*last_request - first_seen, kMinBlobInterval, kMaxBlobInterval);
  return moved && now - *last_request >= wait;
}

BlobTracker::Track* BlobTracker::Nearest(const vision::Blob& blob, Time now) {
  Track* nearest = nullptr;
  float min_distance = kMaxBlobStepPx;
  for (Track& track : tracks_) {
    const float distance = Distance(track.blob, blob);
    if (track.last_seen == now || distance >= min_distance) continue;
    nearest = &track;
    min_distance = distance;
  }
  return nearest;
}

bool BlobTracker::Update(Time time, Time interval, std::span<const vision::Blob> blobs,
                         const vision::CellMask& subjects) {
  std::erase_if(tracks_, [&](const Track& track) {
    return time - interval - track.last_seen >= kMaxBlobUnseen;
  });
  for (const vision::Blob& blob : blobs) {
    if (Track* track = Nearest(blob, time)) {
      track->blob = blob;
      track->last_seen = time;
    } else if (tracks_.size() < vision::kMaxBlobs) {
      // A blob that appears beside a known subject is most often its limb or shadow.
      const bool known = (vision::Dilate(subjects) & blob.cells).any();
      tracks_.push_back({.blob = blob,
                         .blob_at_request = blob,
                         .first_seen = time,
                         .last_seen = time,
                         .last_request = known ? std::optional(time) : std::nullopt,
                         .classified = known});
    }
  }
  return std::ranges::any_of(tracks_,
                             [&](const Track& track) { return track.RequestDue(time, interval); });
}

void BlobTracker::OnRequest(Time time) {
  for (Track& track : tracks_) {
    if (time < track.first_seen || time > track.last_seen) continue;
    track.last_request = time;
    track.blob_at_request = track.blob;
  }
}

void BlobTracker::OnClassified(const vision::CellMask& cells) {
  for (Track& track : tracks_)
    track.classified =
        track.classified || (track.last_request && (track.blob_at_request.cells & cells).any());
}

void BlobTracker::OnUnsure(const vision::CellMask& cells) {
  for (Track& track : tracks_) {
    if (track.last_request && (track.blob_at_request.cells & cells).any())
      track.first_seen = *track.last_request;
  }
}

}  // namespace eyelid::pipeline
