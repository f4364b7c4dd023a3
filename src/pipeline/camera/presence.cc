#include "pipeline/camera/presence.h"

#include <algorithm>

namespace eyelid::pipeline {
namespace {

// The camera stays busy for this long after a visit, to record the tail of its clip.
constexpr Time kAfterVisit = 5s;
// The scheduler does not always recheck an empty view, so after this long one empty response is
// enough.
constexpr Time kMaxEndCheckWait = 10s;
constexpr float kSamePlaceOverlap = 0.5F;
constexpr size_t kMaxFalsePositives = 32;
// Four misses are two checks of an empty view, at two requests each. A false positive must be
// forgotten, because a dog that has left its mat is a visitor when it comes back.
constexpr int kMissesToForget = 4;

bool Coincide(const Box& a, const Box& b) { return Iou(a, b) >= kSamePlaceOverlap; }

}  // namespace

void PresenceEstimator::Reset() {
  in_view_.reset();
  empty_.reset();
}

// Someone who is in the first frame after a wake has not been seen to move, but counts as a
// visitor.
bool PresenceEstimator::IsVisitor(const vision::Sighting& sighting) const {
  return sighting.IsSubject() ||
         (sighting.IsStationaryCandidate() && !IsFalsePositive(sighting.box));
}

bool PresenceEstimator::IsFalsePositive(const Box& box) const {
  return std::ranges::any_of(false_positives_, [&](const FalsePositive& false_positive) {
    return Coincide(box, false_positive.box);
  });
}

void PresenceEstimator::UpdateFalsePositives(const vision::TrackChanges& changes) {
  for (FalsePositive& false_positive : false_positives_) {
    const auto matches = [&](const vision::Sighting& sighting) {
      return Coincide(sighting.box, false_positive.box);
    };
    false_positive.times_missed =
        std::ranges::any_of(changes.sightings, matches) ? 0 : false_positive.times_missed + 1;
    if (std::ranges::any_of(changes.departures, matches, &vision::Departure::last))
      false_positive.times_missed = kMissesToForget;
  }
  std::erase_if(false_positives_, [](const FalsePositive& false_positive) {
    return false_positive.times_missed >= kMissesToForget;
  });
  for (const vision::Sighting& sighting : changes.sightings) {
    if (sighting.motion_state == vision::MotionState::kScenery &&
        sighting.kind != vision::Kind::kVehicle && !IsFalsePositive(sighting.box) &&
        false_positives_.size() < kMaxFalsePositives)
      false_positives_.push_back({.box = sighting.box});
  }
}

void PresenceEstimator::OnResponse(Time time, const vision::TrackChanges& changes) {
  UpdateFalsePositives(changes);
  const bool visited = std::ranges::any_of(
      changes.sightings, [&](const vision::Sighting& sighting) { return IsVisitor(sighting); });
  in_view_ = visited;
  if (visited || !changes.departures.empty()) {
    last_in_view_ = time;
    empty_.reset();
  }
  // Something that the teacher is unsure of may be a subject edging into view.
  if (std::ranges::any_of(changes.sightings, &vision::Sighting::Active)) last_in_view_ = time;
  if (!visited) empty_ = {.start = empty_ ? empty_->start : time, .end = time};
}

PresenceState PresenceEstimator::State(Time now) const {
  const bool closed =
      empty_ && (empty_->Length() >= vision::kVisitGap || now - empty_->start >= kMaxEndCheckWait);
  const bool recently_in_view =
      last_in_view_ && std::chrono::abs(now - *last_in_view_) < kAfterVisit;
  return {.in_view = in_view_, .busy = !closed || recently_in_view};
}

}  // namespace eyelid::pipeline
