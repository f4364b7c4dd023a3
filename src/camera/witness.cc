#include "camera/witness.h"

#include <algorithm>

namespace eyelid {
namespace {

// A clip's tail.
constexpr Time kAfterVisit = 5s;
// It does not always ask a second time about a view that was empty.
constexpr Time kLongestSecondLook = 10s;
constexpr float kSamePlaceOverlap = 0.5F;
constexpr size_t kMostStatues = 32;

bool IsAmong(const Box& box, const std::vector<Box>& places) {
  return std::ranges::any_of(
      places, [&](const Box& place) { return Overlap(box, place) >= kSamePlaceOverlap; });
}

}  // namespace

void Witness::LoseSight() {
  in_view_.reset();
  empty_.reset();
}

// One who is in the first frame after a wake has not been seen to move.
bool Witness::IsVisitor(const Sighting& sighting) const {
  return sighting.IsSubject() ||
         (sighting.confirmed && sighting.stance == Stance::kUnmoved &&
          sighting.kind != Kind::kVehicle && !IsAmong(sighting.box, statues_));
}

void Witness::Hear(Time time, const TrackChanges& changes) {
  for (const Sighting& sighting : changes.sightings) {
    if (sighting.stance != Stance::kScenery || sighting.kind == Kind::kVehicle ||
        IsAmong(sighting.box, statues_))
      continue;
    if (statues_.size() == kMostStatues) statues_.erase(statues_.begin());
    statues_.push_back(sighting.box);
  }
  const bool visited = std::ranges::any_of(
      changes.sightings, [&](const Sighting& sighting) { return IsVisitor(sighting); });
  in_view_ = visited;
  if (visited || !changes.departures.empty()) {
    last_in_view_ = time;
    empty_.reset();
  }
  if (!visited) empty_ = {.start = empty_ ? empty_->start : time, .end = time};
}

Testimony Witness::Testify(Time now) const {
  const bool closed =
      empty_ && (empty_->Length() >= kVisitGap || now - empty_->start >= kLongestSecondLook);
  const bool lately = last_in_view_ && std::chrono::abs(now - *last_in_view_) < kAfterVisit;
  return {.in_view = in_view_, .busy = !closed || lately};
}

}  // namespace eyelid
