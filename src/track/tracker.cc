#include "track/tracker.h"

#include <algorithm>
#include <cmath>

#include "track/resemblance.h"

namespace eyelid {
namespace {

constexpr Time kVehicleRest = 10s;
constexpr Time kOtherRest = 60s;

// Resemblance to the background below which a thing stands out from it. Parked cars stay above
// this through cloud shadows and noise. With the gate firing on it, less of a change will do.
constexpr float kStandsOutBelow = 0.75F;
constexpr float kStandsOutWithGateBelow = 0.9F;
// Leaving is claimed on stronger evidence, since the teacher often overlooks what is still there.
constexpr float kGoneBelow = 0.55F;

constexpr float kDuplicateOverlap = 0.7F;  // Teachers without NMS box one thing twice.
constexpr float kSameThingOverlap = 0.5F;
constexpr float kCoveredShare = 0.25F;
// How far a subject may get between answers, in its own lengths.
constexpr float kReachInLengths = 2;
// A box's edges jitter by about this share of its size while the thing in it keeps still.
constexpr float kJitterShare = 0.15F;

// One sighting may be a mistake, whose disappearance is no news.
constexpr int kFindsToEstablish = 3;
constexpr Time kCheckInterval = 1s;
constexpr Time kLongestCheckInterval = 60s;
constexpr size_t kMostTracks = 256;

Time RestLimit(Kind kind) { return kind == Kind::kVehicle ? kVehicleRest : kOtherRest; }

bool InPlace(const Box& box, const Box& place) {
  const float across = std::max(kJitterShare * place.width, 1.0F / kThumbnailWidth);
  const float down = std::max(kJitterShare * place.height, 1.0F / kThumbnailHeight);
  return std::abs(box.x - place.x) <= across && std::abs(box.Right() - place.Right()) <= across &&
         std::abs(box.y - place.y) <= down && std::abs(box.Bottom() - place.Bottom()) <= down;
}

float DistanceInLengths(const Box& a, const Box& b) {
  return std::hypot(a.CentreX() - b.CentreX(), a.CentreY() - b.CentreY()) /
         std::max({a.width, a.height, b.width, b.height});
}

std::vector<Box> BoxesOf(std::span<const Finding> findings) {
  std::vector<Box> boxes;
  for (const Finding& finding : findings) boxes.push_back(finding.box);
  return boxes;
}

struct Candidate {
  Finding finding;
  float resemblance;  // To the background.
};

// Without duplicates, and the most changed first: those are the ones in front.
std::vector<Candidate> FrontToBack(const View& view, std::span<const Finding> findings) {
  std::vector<Finding> by_strength(findings.begin(), findings.end());
  std::ranges::stable_sort(by_strength, std::greater(), [](const Finding& finding) {
    return std::pair(finding.verdict, finding.score);
  });
  std::vector<Candidate> candidates;
  for (const Finding& finding : by_strength) {
    const bool duplicate = std::ranges::any_of(candidates, [&](const Candidate& kept) {
      return (kept.finding.kind == finding.kind || finding.verdict == Verdict::kUnwanted) &&
             Overlap(kept.finding.box, finding.box) > kDuplicateOverlap;
    });
    if (duplicate) continue;
    candidates.push_back(
        {.finding = finding,
         .resemblance = Resemblance(view.thumbnail, view.background, finding.box).value_or(1)});
  }
  std::ranges::stable_sort(candidates, {}, &Candidate::resemblance);
  return candidates;
}

bool StandsOut(const View& view, const Candidate& candidate, std::span<const Box> in_front) {
  const Box& box = candidate.finding.box;
  const bool fired = (CellsUnder(box.Scaled(0.5F)) & view.fired).any();
  const float limit = fired ? kStandsOutWithGateBelow : kStandsOutBelow;
  if (candidate.resemblance >= limit) return false;
  // What is all but hidden by other boxes, like a rider's bicycle, is judged as a whole.
  const auto visible = Resemblance(view.thumbnail, view.background, box, in_front);
  return visible ? *visible < limit : candidate.resemblance < kStandsOutBelow;
}

}  // namespace

bool Tracker::Track::Established() const {
  return !last.Active() && times_found >= kFindsToEstablish;
}

Tracker::Track* Tracker::NearestActive(const Finding& finding, bool stands_out) {
  Track* nearest = nullptr;
  float nearest_distance = kReachInLengths;
  for (Track& track : tracks_) {
    if (track.seen || !track.last.Active() || track.last.kind != finding.kind) continue;
    // What blends with the background is a subject only if it is just where one was.
    if (!stands_out && Overlap(track.last.box, finding.box) < kSameThingOverlap) continue;
    const float distance = DistanceInLengths(track.last.box, finding.box);
    if (distance < nearest_distance) {
      nearest = &track;
      nearest_distance = distance;
    }
  }
  return nearest;
}

Tracker::Track* Tracker::NearestResting(const Finding& finding) {
  Track* nearest = nullptr;
  float most_overlap = 0;
  for (Track& track : tracks_) {
    if (track.last.Active() || track.last.kind != finding.kind) continue;
    const float nested =
        std::max(ShareCovered(track.place, finding.box), ShareCovered(finding.box, track.place));
    const float overlap = Overlap(track.place, finding.box);
    if (nested >= kSameThingOverlap && overlap > most_overlap) {
      nearest = &track;
      most_overlap = overlap;
    }
  }
  return nearest;
}

Sighting Tracker::Place(const std::shared_ptr<const View>& view, const Finding& finding,
                        bool stands_out, std::span<const Box> movers, Cells& settled) {
  Track* track = NearestActive(finding, stands_out);
  Track* resting = NearestResting(finding);
  const float resting_overlap = resting != nullptr ? Overlap(resting->place, finding.box) : 0;
  const bool follows = track != nullptr && Overlap(track->last.box, finding.box) >= resting_overlap;
  bool moved = stands_out;
  if (follows) {
    moved = !InPlace(finding.box, track->place) &&
            Resemblance(view->thumbnail, track->look->thumbnail, finding.box, movers).value_or(0) <
                kStandsOutWithGateBelow;
  } else if (resting != nullptr && (!stands_out || resting_overlap >= kSameThingOverlap)) {
    track = resting;
    moved = stands_out && !InPlace(finding.box, track->place);
  } else {
    track =
        &tracks_.emplace_back(Track{.place = finding.box, .look = view, .rest_start = view->time});
    track->last.track = next_track_++;
  }

  Sighting& sighting = track->last;
  static_cast<Finding&>(sighting) = finding;
  sighting.stands_out = stands_out;
  if (moved) {
    // Scenery that stirs starts afresh: the teacher's old certainty was about a thing at rest.
    if (!sighting.Active() && finding.verdict != Verdict::kFound) sighting.confirmed = false;
    sighting.stance = Stance::kMoving;
    track->place = finding.box;
    track->look = view;
    track->rest_start = view->time;
  } else if (sighting.Active()) {
    // A vehicle that matches the background never arrived: something had passed in front of it.
    const bool was_always_there = finding.kind == Kind::kVehicle && !stands_out;
    const bool rested = view->time - track->rest_start >= RestLimit(finding.kind);
    sighting.stance = rested || was_always_there ? Stance::kScenery : Stance::kStanding;
    if (rested) settled |= CellsUnder(finding.box);
  } else if (view->time - track->rest_start >= RestLimit(finding.kind)) {
    sighting.stance = Stance::kScenery;
  }
  const bool covered = std::ranges::any_of(
      movers, [&](const Box& mover) { return Intersection(mover, track->place).Area() > 0; });
  if (!sighting.Active() && !covered) track->look = view;
  if (finding.verdict == Verdict::kFound) {
    sighting.confirmed = true;
    ++track->times_found;
  }
  track->seen = true;
  track->last_there = view->time;
  track->first_missed.reset();
  return sighting;
}

void Tracker::Miss(Track& track, const std::shared_ptr<const View>& view,
                   std::span<const Finding> movers, TrackChanges& changes) {
  if (track.last.Active()) {
    track.first_missed = track.first_missed.value_or(view->time);
    track.gone = view->time - *track.first_missed >= kVisitGap;
    return;
  }
  const bool is_new = view->time - track.rest_start < RestLimit(track.last.kind) &&
                      track.last.stance == Stance::kUnmoved;
  // A person or animal that was there from the start and now stirs covers its own old place.
  const bool may_cover_itself = is_new && track.last.kind != Kind::kVehicle;
  float covered = 0;
  for (const Finding& mover : movers) {
    if (!may_cover_itself || mover.kind != track.last.kind) {
      covered += ShareCovered(track.place, mover.box);
    }
  }
  if (covered > kCoveredShare) return;

  const Image& before = track.look->thumbnail;
  const bool changed = Resemblance(view->thumbnail, before, track.place) < kGoneBelow;
  // When the whole view has changed, as at lights-out, its place tells nothing.
  if (!changed || !SameView(view->thumbnail, before)) {
    if (changed) track.times_found = 0;
    if (covered == 0) track.look = view;
    track.last_there = view->time;
    track.first_missed.reset();
    return;
  }
  track.first_missed = track.first_missed.value_or(view->time);
  // Something that the teacher cannot name may only be passing in front of it.
  if (track.Established() && view->time - *track.first_missed < kVisitGap) return;
  track.gone = true;
  changes.settled |= CellsUnder(track.place);
  if (track.Established() || (is_new && track.last.confirmed)) {
    Departure departure{.last = track.last,
                        .when = {.start = std::min(track.last_there, *track.first_missed),
                                 .end = *track.first_missed}};
    departure.last.stance = is_new ? Stance::kUnmoved : Stance::kScenery;
    departure.last.box = track.place;
    changes.departures.push_back(departure);
  }
}

TrackChanges Tracker::Update(const std::shared_ptr<const View>& view,
                             std::span<const Finding> findings) {
  TrackChanges changes;
  for (Track& track : tracks_) track.seen = false;
  std::vector<Finding> movers;
  for (const Candidate& candidate : FrontToBack(*view, findings)) {
    const std::vector<Box> in_front = BoxesOf(movers);
    bool moves = StandsOut(*view, candidate, in_front);
    if (candidate.finding.verdict != Verdict::kUnwanted) {
      changes.sightings.push_back(Place(view, candidate.finding, moves, in_front, changes.settled));
      moves = changes.sightings.back().Active();
    }
    if (moves) movers.push_back(candidate.finding);
  }
  for (Track& track : tracks_) {
    if (!track.seen) Miss(track, view, movers, changes);
  }
  std::erase_if(tracks_, [](const Track& track) { return track.gone; });
  if (tracks_.size() > kMostTracks) {
    std::ranges::stable_sort(tracks_, std::greater(), [](const Track& track) {
      return std::pair(track.seen, track.times_found);
    });
    tracks_.resize(kMostTracks);
  }

  subject_cells_.reset();
  for (const Track& track : tracks_) {
    if (track.last.IsSubject()) subject_cells_ |= CellsUnder(track.last.box);
  }
  for (const Finding& mover : movers) changes.settled &= ~CellsUnder(mover.box);
  return changes;
}

bool Tracker::SceneryDisturbed(const View& view) {
  bool disturbed = false;
  for (Track& track : tracks_) {
    if (!track.Established() || view.time < track.next_check) continue;
    if (Resemblance(view.thumbnail, track.look->thumbnail, track.place) >= kGoneBelow) {
      track.last_there = view.time;
      track.check_interval = kCheckInterval;
    } else {
      disturbed = true;
      // Whatever keeps it looking different must not cost a call every second.
      track.check_interval =
          std::clamp(2 * track.check_interval, kCheckInterval, kLongestCheckInterval);
    }
    track.next_check = view.time + track.check_interval;
  }
  return disturbed;
}

}  // namespace eyelid
