#include "pipeline/camera/blob_tracker.h"

#include <algorithm>
#include <cmath>

namespace eyelid::pipeline {
namespace {

// Between frames, for something that crosses the view in under a second.
constexpr float kLongestStepPx = 40;
// A blob may be lost for a few frames, as behind a post.
constexpr Time kLongestUnseen = 1s;
// One that has shifted by less, and not doubled in size, shows the teacher nothing new.
constexpr float kMinTravelPx = 4;

// The first look is at the last frame before this age. Any sooner, only a sliver may show.
constexpr Time kFirstLookBy = 500ms;
// Teachers overlook a subject for a second at a time, so one look is too few. The wait for the next
// is the track's age at the last one, within these limits.
constexpr Time kShortestLookInterval = 700ms;
constexpr Time kLongestLookInterval = 3s;

float Distance(const vision::Blob& a, const vision::Blob& b) {
  return std::hypot(a.x_px - b.x_px, a.y_px - b.y_px);
}

}  // namespace

BlobTracker::BlobTracker() { tracks_.reserve(vision::kMaxBlobs); }

bool BlobTracker::Track::LookDue(Time now, Time interval) const {
  if (last_seen != now) return false;
  if (!last_look) return now + interval - first_seen > kFirstLookBy;
  const bool moved = Distance(blob, looked) >= kMinTravelPx || blob.area_px >= 2 * looked.area_px;
  const Time wait =
      named ? kLongestLookInterval
            : std::clamp(*last_look - first_seen, kShortestLookInterval, kLongestLookInterval);
  return moved && now - *last_look >= wait;
}

BlobTracker::Track* BlobTracker::Nearest(const vision::Blob& blob, Time now) {
  Track* nearest = nullptr;
  float least = kLongestStepPx;
  for (Track& track : tracks_) {
    const float distance = Distance(track.blob, blob);
    if (track.last_seen == now || distance >= least) continue;
    nearest = &track;
    least = distance;
  }
  return nearest;
}

bool BlobTracker::Update(Time time, Time interval, std::span<const vision::Blob> blobs,
                         const vision::CellMask& subjects) {
  std::erase_if(tracks_, [&](const Track& track) {
    return time - interval - track.last_seen >= kLongestUnseen;
  });
  for (const vision::Blob& blob : blobs) {
    if (Track* track = Nearest(blob, time)) {
      track->blob = blob;
      track->last_seen = time;
    } else if (tracks_.size() < vision::kMaxBlobs) {
      // What begins beside a known subject is most often a limb or its shadow.
      const bool known = (vision::Dilate(subjects) & blob.cells).any();
      tracks_.push_back({.blob = blob,
                         .looked = blob,
                         .first_seen = time,
                         .last_seen = time,
                         .last_look = known ? std::optional(time) : std::nullopt,
                         .named = known});
    }
  }
  return std::ranges::any_of(tracks_,
                             [&](const Track& track) { return track.LookDue(time, interval); });
}

void BlobTracker::OnRequest(Time time) {
  for (Track& track : tracks_) {
    if (time < track.first_seen || time > track.last_seen) continue;
    track.last_look = time;
    track.looked = track.blob;
  }
}

void BlobTracker::OnNamed(const vision::CellMask& cells) {
  for (Track& track : tracks_)
    track.named = track.named || (track.last_look && (track.looked.cells & cells).any());
}

void BlobTracker::OnUnsure(const vision::CellMask& cells) {
  for (Track& track : tracks_) {
    if (track.last_look && (track.looked.cells & cells).any()) track.first_seen = *track.last_look;
  }
}

}  // namespace eyelid::pipeline
