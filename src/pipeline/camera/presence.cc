#include "pipeline/camera/presence.h"

#include <algorithm>

namespace eyelid::pipeline {
namespace {

// A clip's tail.
constexpr Time kAfterVisit = 5s;
// It does not always ask a second time about a view that was empty.
constexpr Time kLongestSecondLook = 10s;
constexpr float kSamePlaceOverlap = 0.5F;
constexpr size_t kMaxStatues = 32;
// Two looks. A dog that has left its mat is a visitor when it comes back.
constexpr int kMissesToForget = 4;

bool Coincide(const Box& a, const Box& b) { return Iou(a, b) >= kSamePlaceOverlap; }

}  // namespace

void PresenceEstimator::Reset() {
  in_view_.reset();
  empty_.reset();
}

// One who is in the first frame after a wake has not been seen to move.
bool PresenceEstimator::IsVisitor(const vision::Sighting& sighting) const {
  return sighting.IsSubject() || (sighting.IsStationaryCandidate() && !IsStatue(sighting.box));
}

bool PresenceEstimator::IsStatue(const Box& box) const {
  return std::ranges::any_of(
      statues_, [&](const FalsePositive& statue) { return Coincide(box, statue.place); });
}

void PresenceEstimator::NoteStatues(const vision::TrackChanges& changes) {
  for (FalsePositive& statue : statues_) {
    const auto is_it = [&](const vision::Sighting& sighting) {
      return Coincide(sighting.box, statue.place);
    };
    statue.times_missed =
        std::ranges::any_of(changes.sightings, is_it) ? 0 : statue.times_missed + 1;
    if (std::ranges::any_of(changes.departures, is_it, &vision::Departure::last))
      statue.times_missed = kMissesToForget;
  }
  std::erase_if(statues_,
                [](const FalsePositive& statue) { return statue.times_missed >= kMissesToForget; });
  for (const vision::Sighting& sighting : changes.sightings) {
    if (sighting.motion_state == vision::MotionState::kScenery &&
        sighting.kind != vision::Kind::kVehicle && !IsStatue(sighting.box) &&
        statues_.size() < kMaxStatues)
      statues_.push_back({.place = sighting.box});
  }
}

void PresenceEstimator::OnResponse(Time time, const vision::TrackChanges& changes) {
  NoteStatues(changes);
  const bool visited = std::ranges::any_of(
      changes.sightings, [&](const vision::Sighting& sighting) { return IsVisitor(sighting); });
  in_view_ = visited;
  if (visited || !changes.departures.empty()) {
    last_in_view_ = time;
    empty_.reset();
  }
  // One that the teacher is unsure of may be edging into view.
  if (std::ranges::any_of(changes.sightings, &vision::Sighting::Active)) last_in_view_ = time;
  if (!visited) empty_ = {.start = empty_ ? empty_->start : time, .end = time};
}

PresenceState PresenceEstimator::State(Time now) const {
  const bool closed = empty_ && (empty_->Length() >= vision::kVisitGap ||
                                 now - empty_->start >= kLongestSecondLook);
  const bool lately = last_in_view_ && std::chrono::abs(now - *last_in_view_) < kAfterVisit;
  return {.in_view = in_view_, .busy = !closed || lately};
}

}  // namespace eyelid::pipeline
