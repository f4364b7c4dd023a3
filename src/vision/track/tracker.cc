#include "vision/track/tracker.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include "base/matching.h"
#include "vision/gate/blobs.h"
#include "vision/track/correlation.h"
#include "vision/track/trajectory_linking.h"

namespace eyelid::vision {
namespace {

constexpr Time kVehicleRest = 10s;
constexpr Time kOtherRest = 60s;

// Resemblances. On real footage, things at rest stay above kUnchanged through shadows and noise,
// and most moving subjects are below kVehicleChanged. Vehicles are held to the lower figure
// because parked ones are so common, and people walk in front of them.
constexpr float kUnchanged = 0.9F;
constexpr float kVehicleChanged = 0.8F;
constexpr float kGateAllowance = 0.05F;  // With the gate firing on it, less of a change will do.
constexpr float kReplaced = 0.55F;       // Below this, it is a different thing or none.

constexpr float kDuplicateOverlap = 0.7F;  // Teachers without NMS box one thing twice.
constexpr float kSameThingOverlap = 0.5F;
constexpr float kCoveredShare = 0.25F;
constexpr float kCoreShare = 0.5F;  // Of a box's sides: the part that its subject fills.
constexpr float kSliverShare = 0.15F;
// A follower may have gone astray, so a subject is also sought where it last was, as if that were
// this many of its lengths further.
constexpr float kAstrayLengths = 0.25F;
// A box's edges jitter by about this share of its size while the thing in it keeps still.
constexpr float kJitterShare = 0.15F;

// One sighting may be a mistake, whose disappearance is no news.
constexpr int kFindsToEstablish = 3;
constexpr Time kCheckInterval = 1s;
constexpr Time kLongestCheckInterval = 60s;
constexpr Time kLongestHiding = 60s;
constexpr Time kLookBack = 30s;
constexpr size_t kMaxTracks = 256;

Time RestLimit(Kind kind) { return kind == Kind::kVehicle ? kVehicleRest : kOtherRest; }

bool InPlace(const Box& box, const Box& place) {
  const float across = std::max(kJitterShare * place.width, 1.0F / kThumbnailWidth);
  const float down = std::max(kJitterShare * place.height, 1.0F / kThumbnailHeight);
  return std::abs(box.x - place.x) <= across && std::abs(box.Right() - place.Right()) <= across &&
         std::abs(box.y - place.y) <= down && std::abs(box.Bottom() - place.Bottom()) <= down;
}

// As when something is beginning to pass in front of it, or has nearly passed.
bool IsCutFrom(const Box& box, const Box& place) {
  const Box widened{place.x, box.y, place.width, box.height};
  return !InPlace(box, place) && InPlace(widened, place) && InPlace(BoundingBox(box, place), place);
}

// Whether anything in these cells differs plainly from an earlier picture.
bool Changed(const View& view, const Image& earlier, const CellMask& cells) {
  View compared = view;
  compared.background = earlier;
  return (BlobCells(compared) & cells).any();
}

struct Candidate {
  Finding finding;
  float resemblance;  // To the background.
};

// Without duplicates, and the most changed first: those are the ones in front.
std::vector<Candidate> FrontToBack(const View& view, std::span<const Finding> findings) {
  std::multimap<std::pair<Verdict, float>, Finding, std::greater<>> by_strength;
  for (const Finding& finding : findings) {
    by_strength.emplace(std::pair(finding.verdict, finding.score), finding);
  }
  std::vector<Candidate> candidates;
  for (const Finding& finding : std::views::values(by_strength)) {
    const bool duplicate = std::ranges::any_of(candidates, [&](const Candidate& kept) {
      return (kept.finding.kind == finding.kind || finding.verdict == Verdict::kUnwanted) &&
             Iou(kept.finding.box, finding.box) > kDuplicateOverlap;
    });
    if (duplicate) continue;
    candidates.push_back(
        {.finding = finding,
         .resemblance = Correlation(view.thumbnail, view.background, finding.box).value_or(1)});
  }
  std::ranges::stable_sort(candidates, {}, &Candidate::resemblance);
  return candidates;
}

bool StandsOut(const View& view, const Finding& finding, float resemblance) {
  const bool fired = (CellsUnder(finding.box.Scaled(kCoreShare)) & view.fired).any();
  const float limit = finding.kind == Kind::kVehicle ? kVehicleChanged : kUnchanged;
  return resemblance < limit + (fired ? kGateAllowance : 0);
}

}  // namespace

bool Tracker::Track::Established() const {
  return !last.Active() && !departed && times_found >= kFindsToEstablish;
}

float Tracker::Track::Likeness(const View& view, std::span<const Box> hidden) const {
  return Correlation(view.thumbnail, look->thumbnail, place, hidden).value_or(0);
}

// What hides a thing shows around it too. Once a person's or animal's place has been seen empty,
// whoever comes to it is a new visitor, however alike.
bool Tracker::Track::Vacated(const View& view) const {
  const CellMask own = Dilate(CellsUnder(place));
  return last.kind != Kind::kVehicle && Likeness(view) < kReplaced &&
         !Changed(view, look->thumbnail, Dilate(own) & ~own);
}

// How like the empty scene a finding is, leaving out what is in front of it.
float Tracker::ResemblanceOf(const Finding& finding, float whole, const Pass& pass) const {
  const View& view = *pass.view;
  // What is all but hidden by other boxes, like a rider's bicycle, is judged as a whole.
  const float now = std::max(
      whole,
      Correlation(view.thumbnail, view.background, finding.box, pass.mover_boxes).value_or(whole));
  const bool known = std::ranges::any_of(tracks_, [&](const Track& track) {
    return !track.last.Active() && !track.departed && track.last.kind == finding.kind &&
           InPlace(finding.box, track.place);
  });
  if (known || finding.verdict != Verdict::kFound || StandsOut(view, finding, now)) return now;
  // One that creeps, or that the teacher is late to name, is in the background by now. It was not
  // in an earlier one.
  const float earlier =
      Correlation(view.thumbnail, earlier_->background, finding.box, pass.mover_boxes).value_or(1);
  return earlier < kReplaced && SameView(view.thumbnail, earlier_->background) ? earlier : now;
}

// Nothing if the finding cannot be this active track.
std::optional<float> Tracker::Track::DistanceTo(const Finding& finding, const View& view) const {
  if (!last.Active() || last.kind != finding.kind || finding.verdict == Verdict::kUnwanted)
    return std::nullopt;
  if (obscured && !IsCutFrom(finding.box, place) &&
      (Iou(place, finding.box) < kSameThingOverlap || Likeness(view) < kVehicleChanged))
    return std::nullopt;
  // Whoever comes in where another has just walked out is someone else. A doubtful finding stays
  // with the track, which is all that makes it a subject.
  const bool walked_out =
      came_in && first_missed && AtSideEdge(lead.empty() ? last.box : lead.back().box);
  if (walked_out && finding.verdict == Verdict::kFound &&
      Iou(last.box, finding.box) < kSameThingOverlap)
    return std::nullopt;
  const float from_last = DistanceInLengths(last.box, finding.box);
  const float from_lead =
      lead.empty() ? from_last : DistanceInLengths(lead.back().box, finding.box);
  if (!(std::min(from_last, from_lead) < kMaxTravelInLengths)) return std::nullopt;
  return std::min(from_lead, from_last + kAstrayLengths);
}

Tracker::Track* Tracker::NearestActive(const Finding& finding, bool stands_out, const Pass& pass) {
  Track* nearest = nullptr;
  float nearest_distance = 0;
  for (Track& track : tracks_) {
    if (track.seen || track.heir > pass.turn) continue;
    // What blends with the background is a subject only if it is just where one was, and a vehicle
    // that does so never arrived: something had passed in front of it.
    if (!stands_out &&
        (finding.kind == Kind::kVehicle || Iou(track.last.box, finding.box) < kSameThingOverlap)) {
      continue;
    }
    const std::optional<float> distance = track.DistanceTo(finding, *pass.view);
    if (distance && (nearest == nullptr || *distance < nearest_distance)) {
      nearest = &track;
      nearest_distance = *distance;
    }
  }
  return nearest;
}

Tracker::Track* Tracker::RestingTrackFor(const Finding& finding, float resemblance,
                                         const Pass& pass) {
  const bool stands_out = StandsOut(*pass.view, finding, resemblance);
  Track* best = nullptr;
  float best_overlap = 0;
  for (Track& track : tracks_) {
    if (track.last.Active() || track.last.kind != finding.kind) continue;
    const float overlap = Iou(track.place, finding.box);
    const float nested =
        std::max(ShareCovered(track.place, finding.box), ShareCovered(finding.box, track.place));
    if (nested < kSameThingOverlap || overlap <= best_overlap) continue;
    bool same =
        overlap >= kSameThingOverlap && track.Likeness(*pass.view, pass.mover_boxes) >= kUnchanged;
    if (!track.departed) {
      const bool parked = finding.kind == Kind::kVehicle && resemblance >= kReplaced &&
                          (overlap >= kSameThingOverlap ||
                           ShareCovered(finding.box, track.place) >= kSameThingOverlap);
      // Someone in front of a parked car can cut off a sliver, which is mostly their own outline.
      const bool sliver = finding.kind == Kind::kVehicle && finding.label == track.last.label &&
                          ShareCovered(finding.box, track.place) >= kDuplicateOverlap &&
                          finding.box.width < kSliverShare * track.place.width;
      same = same || !stands_out || parked || sliver || InPlace(finding.box, track.place);
    }
    if (same) {
      best = &track;
      best_overlap = overlap;
    }
  }
  return best;
}

void Tracker::Follow(Track& track, const Finding& finding, Pass& pass) {
  const View& view = *pass.view;
  const bool cut = track.last.motion_state == MotionState::kStopped &&
                   IsCutFrom(finding.box, track.place) && !AtSideEdge(finding.box);
  const bool moved = !cut && !InPlace(finding.box, track.place) &&
                     Correlation(view.thumbnail, track.look->thumbnail, finding.box,
                                 pass.mover_boxes) < kUnchanged;
  const bool rested = !moved && view.time - track.rest_start >= RestLimit(finding.kind);
  track.last.motion_state = moved ? MotionState::kMoving : MotionState::kStopped;
  if (moved || rested) {
    track.place = finding.box;
    track.look = pass.view;
  }
  if (moved) track.rest_start = view.time;
  if (rested) {
    track.last.motion_state = MotionState::kScenery;
    pass.outcome.settled |= CellsUnder(finding.box);
  }
}

// It is in its place, whether or not the teacher saw it.
void Tracker::Stay(Track& track, Pass& pass) {
  if (track.departed) {
    pass.outcome.changes.returns.push_back(track.last.track);
    pass.outcome.settled |= CellsUnder(track.place);
  }
  // Its look follows the light, but must not take in whatever is passing in front.
  if (Correlation(pass.view->thumbnail, pass.view->background, track.place) >= kUnchanged)
    track.look = pass.view;
  track.departed = false;
  track.last_there = pass.view->time;
  track.first_missed.reset();
}

Sighting Tracker::Place(const Finding& finding, float resemblance, Pass& pass) {
  const View& view = *pass.view;
  const bool stands_out = StandsOut(view, finding, resemblance);
  Track* active = NearestActive(finding, stands_out, pass);
  Track* track = RestingTrackFor(finding, resemblance, pass);
  if (track != nullptr && active != nullptr && stands_out &&
      Iou(active->last.box, finding.box) > Iou(track->place, finding.box) &&
      finding.kind != Kind::kVehicle) {
    track = nullptr;
  }
  if (track != nullptr) {
    Stay(*track, pass);
    if (view.time - track->rest_start >= RestLimit(finding.kind))
      track->last.motion_state = MotionState::kScenery;
  } else if (active != nullptr) {
    track = active;
    Follow(*track, finding, pass);
  } else {
    track = &tracks_.emplace_back(
        Track{.place = finding.box, .look = pass.view, .rest_start = view.time});
    track->last.track = next_track_++;
    track->last.motion_state = stands_out ? MotionState::kMoving : MotionState::kNeverMoved;
  }

  static_cast<Finding&>(track->last) = finding;
  track->last.is_foreground = stands_out;
  track->last.newly_confirmed = finding.verdict == Verdict::kFound && !track->last.confirmed;
  if (finding.verdict == Verdict::kFound) {
    track->last.confirmed = true;
    if (!track->seen) ++track->times_found;
  }
  Sighting sighting = track->last;
  sighting.trajectory = CorrectDrift(track->lead, track->last_there, {view.time, finding.box});
  track->seen = true;
  track->obscured = false;
  track->came_in = track->came_in || !AtSideEdge(finding.box);
  track->last_there = view.time;
  track->first_missed.reset();
  return sighting;
}

void Tracker::MissActive(Track& track, const View& view) {
  track.first_missed = track.first_missed.value_or(view.time);
  const Time missed = view.time - *track.first_missed;
  if (missed < kVisitGap) return;
  // Water and leaves never resemble their background, so that alone shows nothing to be there.
  const auto occupied = [&] {
    const Image& empty = track.look->background;
    return Correlation(view.thumbnail, empty, track.place) < kVehicleChanged &&
           (track.Likeness(view) >= kReplaced ||
            Changed(view, empty, CellsUnder(track.place.Scaled(kCoreShare))));
  };
  track.obscured = track.last.confirmed && track.last.motion_state == MotionState::kStopped &&
                   missed < kLongestHiding && occupied();
  track.forgotten = !track.obscured;
}

void Tracker::MissResting(Track& track, Pass& pass) {
  const View& view = *pass.view;
  if (track.departed) {
    track.forgotten = track.Vacated(view) || view.time - track.last_there > kLongestHiding;
    if (!track.forgotten && track.Likeness(view) >= kUnchanged) Stay(track, pass);
    return;
  }
  const bool is_new = track.last.motion_state == MotionState::kNeverMoved &&
                      view.time - track.rest_start < RestLimit(track.last.kind);
  float covered = 0;
  bool stirred = false;
  for (const Finding& mover : pass.movers) {
    const float share = ShareCovered(track.place, mover.box);
    // What was there from the start, and now moves, covers its own old place.
    const bool may_be_itself = is_new && mover.kind == track.last.kind &&
                               (mover.kind != Kind::kVehicle || !track.Established());
    stirred = stirred || (may_be_itself && share > kCoveredShare);
    if (!may_be_itself) covered += share;
  }
  if (covered > kCoveredShare) return;

  const bool changed = track.Likeness(view) < (stirred ? kUnchanged : kReplaced);
  // When the whole view has changed, as at lights-out, its place tells nothing.
  if (!changed || (!stirred && !SamePlace(view.thumbnail, track.look->thumbnail))) {
    if (changed) track.times_found = 0;
    Stay(track, pass);
    return;
  }
  track.first_missed = track.first_missed.value_or(view.time);
  // Something that the teacher cannot name may only be passing in front of it.
  if (track.Established() && !stirred && view.time - *track.first_missed < kVisitGap) return;
  Depart(track, is_new, *track.first_missed, pass);
}

void Tracker::Depart(Track& track, bool is_new, Time missed, Pass& pass) {
  pass.outcome.settled |= CellsUnder(track.place);
  if (track.Established() || (is_new && track.last.confirmed)) {
    Departure departure{.last = track.last,
                        .when = {.start = std::min(track.last_there, missed), .end = missed}};
    departure.last.motion_state = is_new ? MotionState::kNeverMoved : MotionState::kScenery;
    departure.last.box = track.place;
    pass.outcome.changes.departures.push_back(departure);
  }
  track.departed = true;
  track.forgotten = track.Vacated(*pass.view);
}

void Tracker::Tidy() {
  std::erase_if(tracks_, [](const Track& track) { return track.forgotten; });
  if (tracks_.size() > kMaxTracks) {
    std::ranges::stable_sort(tracks_, std::greater(), [](const Track& track) {
      return std::tuple(track.seen, !track.departed, track.times_found);
    });
    tracks_.resize(kMaxTracks);
  }

  subject_cells_.reset();
  for (const Track& track : tracks_) {
    if (track.IsSubject()) subject_cells_ |= CellsUnder(track.last.box);
  }
}

Tracker::Result Tracker::Update(const std::shared_ptr<const View>& view,
                                std::span<const Finding> findings,
                                std::span<const Trajectory> trajectories) {
  if (!recent_ || view->time - recent_->time >= kLookBack) {
    earlier_ = recent_ ? recent_ : view;
    recent_ = view;
  }
  for (Track& track : tracks_) {
    track.seen = false;
    track.lead = track.IsSubject()
                     ? TrajectoryAfter({track.last_there, track.last.box}, trajectories)
                     : Trajectory();
  }
  const std::vector<Candidate> candidates = FrontToBack(*view, findings);
  Pass pass{.view = view};
  // A finding that may yet prove to be at rest must not keep a track from one that moves.
  std::vector<bool> moving;
  moving.reserve(candidates.size());
  for (const auto& [finding, whole] : candidates) {
    moving.push_back(StandsOut(*view, finding, whole) &&
                     RestingTrackFor(finding, whole, pass) == nullptr);
  }
  const auto heirs =
      MatchGreedily(tracks_.size(), candidates.size(), [&](size_t track, size_t turn) {
        return moving[turn] ? tracks_[track].DistanceTo(candidates[turn].finding, *view)
                            : std::nullopt;
      });
  for (size_t i = 0; i < heirs.size(); ++i) tracks_[i].heir = heirs[i];

  for (; pass.turn < candidates.size(); ++pass.turn) {
    const auto& [finding, whole] = candidates[pass.turn];
    const float resemblance = ResemblanceOf(finding, whole, pass);
    bool moves = StandsOut(*view, finding, resemblance);
    if (finding.verdict != Verdict::kUnwanted) {
      moves =
          pass.outcome.changes.sightings.emplace_back(Place(finding, resemblance, pass)).Active();
    }
    if (!moves) continue;
    pass.movers.push_back(finding);
    pass.mover_boxes.push_back(finding.box);
  }
  for (Track& track : tracks_) {
    if (track.seen) continue;
    if (track.last.Active()) {
      MissActive(track, *view);
    } else {
      MissResting(track, pass);
    }
  }
  Tidy();
  for (const Box& mover : pass.mover_boxes) pass.outcome.settled &= ~CellsUnder(mover);
  return std::move(pass.outcome);
}

bool Tracker::IsSubject(int track) const {
  return std::ranges::any_of(
      tracks_, [&](const Track& one) { return one.last.track == track && one.IsSubject(); });
}

bool Tracker::AnyBecomesScenery(Time time) const {
  return std::ranges::any_of(tracks_, [&](const Track& track) {
    return track.IsSubject() && time - track.rest_start >= RestLimit(track.last.kind);
  });
}

std::vector<StationaryObject> Tracker::StationaryObjects() const {
  std::vector<StationaryObject> stationary_objects;
  for (const Track& track : tracks_) {
    if (!track.Established()) continue;
    stationary_objects.emplace_back(track.last, track.last_there).finding.box = track.place;
  }
  return stationary_objects;
}

void Tracker::SetStationaryObjects(std::span<const StationaryObject> stationary_objects) {
  for (Track& track : tracks_) {
    for (const StationaryObject& object : stationary_objects) {
      if (track.Established() && InPlace(object.finding.box, track.place))
        track.last_there = std::max(track.last_there, object.last_present);
    }
  }
}

bool Tracker::SceneryChanged(const View& view) {
  bool disturbed = false;
  for (Track& track : tracks_) {
    if (!track.Established() || view.time < track.next_check) continue;
    if (track.Likeness(view) >= kReplaced) {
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

}  // namespace eyelid::vision
