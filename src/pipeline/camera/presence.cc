#include "pipeline/camera/presence.h"

#include <algorithm>

namespace eyelid::pipeline {
namespace {

// The camera stays busy for this long after a visit, to record the tail of its clip.
constexpr Time kAfterVisit = 5s;
// The scheduler does not always recheck an empty view, so after this long one empty response is
// enough.
constexpr Time kMaxEndCheckWait = 10s;

}  // namespace

void PresenceEstimator::Reset() {
  in_view_.reset();
  absence_ = {};
  stationary_.ForgetTracks();
}

// Someone who is in the first frame after a wake has not been seen to move, but counts as a
// visitor, unless that place is known to hold scenery.
bool PresenceEstimator::IsVisitor(const vision::Sighting& sighting) const {
  const StationaryMap::Object* known = stationary_.Find(sighting);
  const bool is_scenery =
      known != nullptr && known->last.motion_state == vision::MotionState::kScenery;
  return sighting.IsSubject() || (sighting.IsStationaryCandidate() && !is_scenery);
}

void PresenceEstimator::OnResponse(Time time, const vision::TrackChanges& changes) {
  // Scenery is forgotten as soon as possible: a dog that has left its mat is a visitor when it
  // comes back.
  stationary_.Update(time, changes, Time{});
  const bool visited = std::ranges::any_of(
      changes.sightings, [&](const vision::Sighting& sighting) { return IsVisitor(sighting); });
  in_view_ = visited;
  if (visited || !changes.departures.empty()) {
    last_in_view_ = time;
    absence_.Update(time, true);
  }
  // Something that the teacher is unsure of may be a subject edging into view.
  if (std::ranges::any_of(changes.sightings, &vision::Sighting::Active)) last_in_view_ = time;
  if (!visited) absence_.Update(time, false);
}

PresenceState PresenceEstimator::State(Time now) const {
  const bool closed =
      absence_.visit_over() || now - absence_.since().value_or(now) >= kMaxEndCheckWait;
  const bool recently_in_view =
      last_in_view_ && std::chrono::abs(now - *last_in_view_) < kAfterVisit;
  return {.in_view = in_view_, .busy = !closed || recently_in_view};
}

}  // namespace eyelid::pipeline
