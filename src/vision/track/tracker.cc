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

constexpr Time kVehicleTimeToScenery = 10s;
constexpr Time kOtherTimeToScenery = 60s;

// These are thresholds on Correlation. On real footage, stationary objects stay above kUnchanged
// through shadows and noise, and most moving subjects are below kVehicleChanged. Vehicles are held
// to the lower figure because parked ones are so common, and people walk in front of them.
constexpr float kUnchanged = 0.9F;
constexpr float kVehicleChanged = 0.8F;
// Where the gate fires on a box, a smaller change is enough.
constexpr float kGateAllowance = 0.05F;
constexpr float kReplaced = 0.55F;  // Below this, the box holds a different object or none.

constexpr float kDuplicateOverlap = 0.7F;  // Teachers without NMS box one thing twice.
constexpr float kSameObjectOverlap = 0.5F;
constexpr float kCoveredShare = 0.25F;
constexpr float kCoreShare = 0.5F;  // The share of a box's sides that its subject fills.
constexpr float kSliverShare = 0.15F;
// Inter-frame tracking may have drifted, so a finding is also matched to the subject's last
// sighting, with this penalty on the distance, in the subject's lengths.
constexpr float kDriftPenaltyLengths = 0.25F;
// The edges of a stationary object's box jitter by about this share of its size.
constexpr float kJitterShare = 0.15F;

// One sighting may be a false positive, whose disappearance should not be reported.
constexpr int kDetectionsToEstablish = 3;
constexpr Time kCheckInterval = 1s;
constexpr Time kMaxCheckInterval = 60s;
constexpr Time kMaxOcclusion = 60s;
constexpr Time kLookBack = 30s;
constexpr size_t kMaxTracks = 256;

Time TimeToScenery(Kind kind) {
  return kind == Kind::kVehicle ? kVehicleTimeToScenery : kOtherTimeToScenery;
}

bool InPlace(const Box& box, const Box& place) {
  const float across = std::max(kJitterShare * place.width, 1.0F / kThumbnailWidth);
  const float down = std::max(kJitterShare * place.height, 1.0F / kThumbnailHeight);
  return std::abs(box.x - place.x) <= across && std::abs(box.Right() - place.Right()) <= across &&
         std::abs(box.y - place.y) <= down && std::abs(box.Bottom() - place.Bottom()) <= down;
}

// Whether the box is `place` with a side cut off, as when something is beginning to pass in front
// of the object, or has nearly passed.
bool IsCutFrom(const Box& box, const Box& place) {
  const Box widened{place.x, box.y, place.width, box.height};
  return !InPlace(box, place) && InPlace(widened, place) && InPlace(BoundingBox(box, place), place);
}

// Whether anything in these cells differs clearly from an earlier image.
bool Changed(const View& view, const Image& earlier, const CellMask& cells) {
  View compared = view;
  compared.background = earlier;
  return (BlobCells(compared) & cells).any();
}

struct Candidate {
  Finding finding;
  float correlation;  // The correlation with the background.
};

// Drops duplicate findings, and sorts the rest with the most changed first, since those are in
// front.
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
         .correlation = Correlation(view.thumbnail, view.background, finding.box).value_or(1)});
  }
  std::ranges::stable_sort(candidates, {}, &Candidate::correlation);
  return candidates;
}

bool IsForeground(const View& view, const Finding& finding, float correlation) {
  const bool fired = (CellsUnder(finding.box.Scaled(kCoreShare)) & view.fired).any();
  const float limit = finding.kind == Kind::kVehicle ? kVehicleChanged : kUnchanged;
  return correlation < limit + (fired ? kGateAllowance : 0);
}

}  // namespace

bool Tracker::Track::Established() const {
  return !last.Active() && !departed && times_found >= kDetectionsToEstablish;
}

float Tracker::Track::AppearanceCorrelation(const View& view, std::span<const Box> hidden) const {
  return Correlation(view.thumbnail, appearance->thumbnail, place, hidden).value_or(0);
}

// Whether a person's or animal's place is empty, and not just occluded. An occluder is either
// detected there, or changes the surrounding cells too. Once the place has been seen empty, whoever
// comes to it is a new visitor, however alike.
bool Tracker::Track::Vacated(const View& view, std::span<const Box> movers) const {
  const CellMask own = Dilate(CellsUnder(place));
  const auto covers = [&](const Box& mover) { return ShareCovered(place, mover) > kCoveredShare; };
  return last.kind != Kind::kVehicle && std::ranges::none_of(movers, covers) &&
         AppearanceCorrelation(view) < kReplaced &&
         !Changed(view, appearance->thumbnail, Dilate(own) & ~own);
}

// The correlation of a finding with the background, leaving out what is in front of it. `whole_box`
// is the correlation with nothing left out.
float Tracker::BackgroundCorrelation(const Finding& finding, float whole_box,
                                     const Pass& pass) const {
  const View& view = *pass.view;
  // An object that is almost hidden by other boxes, like a rider's bicycle, is judged as a whole.
  const float now = std::max(
      whole_box, Correlation(view.thumbnail, view.background, finding.box, pass.mover_boxes)
                     .value_or(whole_box));
  const bool known = std::ranges::any_of(tracks_, [&](const Track& track) {
    return !track.last.Active() && !track.departed && track.last.kind == finding.kind &&
           InPlace(finding.box, track.place);
  });
  if (known || finding.verdict != Verdict::kFound || IsForeground(view, finding, now)) return now;
  // An object that creeps, or that the teacher is late to detect, is in the background by now, but
  // was not in an earlier background.
  const float earlier =
      Correlation(view.thumbnail, earlier_->background, finding.box, pass.mover_boxes).value_or(1);
  return earlier < kReplaced && SameView(view.thumbnail, earlier_->background) ? earlier : now;
}

// Returns nothing unless this track is active and the finding could belong to it.
std::optional<float> Tracker::Track::DistanceTo(const Finding& finding, const View& view) const {
  if (!last.Active() || last.kind != finding.kind || finding.verdict == Verdict::kUnwanted)
    return std::nullopt;
  if (obscured && !IsCutFrom(finding.box, place) &&
      (Iou(place, finding.box) < kSameObjectOverlap ||
       AppearanceCorrelation(view) < kVehicleChanged))
    return std::nullopt;
  // Whoever comes in where another has just walked out is someone else. An unsure finding stays
  // with the track, because only the track makes it a subject.
  const bool walked_out = entered && first_missed &&
                          AtSideEdge(tracked_path.empty() ? last.box : tracked_path.back().box);
  if (walked_out && finding.verdict == Verdict::kFound &&
      Iou(last.box, finding.box) < kSameObjectOverlap)
    return std::nullopt;
  const float from_last = DistanceInLengths(last.box, finding.box);
  const float from_path =
      tracked_path.empty() ? from_last : DistanceInLengths(tracked_path.back().box, finding.box);
  if (!(std::min(from_last, from_path) < kMaxTravelInLengths)) return std::nullopt;
  return std::min(from_path, from_last + kDriftPenaltyLengths);
}

Tracker::Track* Tracker::NearestActive(const Finding& finding, bool is_foreground,
                                       const Pass& pass) {
  Track* nearest = nullptr;
  float nearest_distance = 0;
  for (Track& track : tracks_) {
    if (track.seen || track.best_candidate > pass.candidate_index) continue;
    // A finding that blends with the background is a subject only if it is just where a subject
    // was. A vehicle that blends in never arrived: something had passed in front of it.
    if (!is_foreground &&
        (finding.kind == Kind::kVehicle || Iou(track.last.box, finding.box) < kSameObjectOverlap)) {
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

Tracker::Track* Tracker::StationaryTrackFor(const Finding& finding, float correlation,
                                            const Pass& pass) {
  const bool is_foreground = IsForeground(*pass.view, finding, correlation);
  Track* best = nullptr;
  float best_overlap = 0;
  for (Track& track : tracks_) {
    if (track.last.Active() || track.last.kind != finding.kind) continue;
    const float overlap = Iou(track.place, finding.box);
    const float nested =
        std::max(ShareCovered(track.place, finding.box), ShareCovered(finding.box, track.place));
    if (nested < kSameObjectOverlap || overlap <= best_overlap) continue;
    bool same = overlap >= kSameObjectOverlap &&
                track.AppearanceCorrelation(*pass.view, pass.mover_boxes) >= kUnchanged;
    if (!track.departed) {
      const bool parked = finding.kind == Kind::kVehicle && correlation >= kReplaced &&
                          (overlap >= kSameObjectOverlap ||
                           ShareCovered(finding.box, track.place) >= kSameObjectOverlap);
      // Someone in front of a parked car can cut off a sliver, which is mostly their own outline.
      const bool sliver = finding.kind == Kind::kVehicle && finding.label == track.last.label &&
                          ShareCovered(finding.box, track.place) >= kDuplicateOverlap &&
                          finding.box.width < kSliverShare * track.place.width;
      same = same || !is_foreground || parked || sliver || InPlace(finding.box, track.place);
    }
    if (same) {
      best = &track;
      best_overlap = overlap;
    }
  }
  return best;
}

void Tracker::UpdateActive(Track& track, const Finding& finding, Pass& pass) {
  const View& view = *pass.view;
  const bool cut = track.last.motion_state == MotionState::kStopped &&
                   IsCutFrom(finding.box, track.place) && !AtSideEdge(finding.box);
  const bool moved = !cut && !InPlace(finding.box, track.place) &&
                     Correlation(view.thumbnail, track.appearance->thumbnail, finding.box,
                                 pass.mover_boxes) < kUnchanged;
  const bool became_scenery =
      !moved && view.time - track.stationary_since >= TimeToScenery(finding.kind);
  track.last.motion_state = moved ? MotionState::kMoving : MotionState::kStopped;
  if (moved || became_scenery) {
    track.place = finding.box;
    track.appearance = pass.view;
  }
  if (moved) track.stationary_since = view.time;
  if (became_scenery) {
    track.last.motion_state = MotionState::kScenery;
    pass.result.settled |= CellsUnder(finding.box);
  }
}

// Records that a stationary track is in its place, whether or not the teacher saw it.
void Tracker::MarkPresent(Track& track, Pass& pass) {
  if (track.departed) {
    pass.result.changes.returns.push_back(track.last.track);
    pass.result.settled |= CellsUnder(track.place);
  }
  // The stored appearance adapts to the light, but must not take in whatever is passing in front.
  if (Correlation(pass.view->thumbnail, pass.view->background, track.place) >= kUnchanged)
    track.appearance = pass.view;
  track.departed = false;
  track.last_present = pass.view->time;
  track.first_missed.reset();
}

Sighting Tracker::AssignToTrack(const Finding& finding, float correlation, Pass& pass) {
  const View& view = *pass.view;
  const bool is_foreground = IsForeground(view, finding, correlation);
  Track* active = NearestActive(finding, is_foreground, pass);
  Track* track = StationaryTrackFor(finding, correlation, pass);
  if (track != nullptr && active != nullptr && is_foreground &&
      Iou(active->last.box, finding.box) > Iou(track->place, finding.box) &&
      finding.kind != Kind::kVehicle) {
    track = nullptr;
  }
  if (track != nullptr) {
    MarkPresent(*track, pass);
    if (view.time - track->stationary_since >= TimeToScenery(finding.kind))
      track->last.motion_state = MotionState::kScenery;
  } else if (active != nullptr) {
    track = active;
    UpdateActive(*track, finding, pass);
  } else {
    track = &tracks_.emplace_back(
        Track{.place = finding.box, .appearance = pass.view, .stationary_since = view.time});
    track->last.track = next_track_++;
    track->last.motion_state = is_foreground ? MotionState::kMoving : MotionState::kNeverMoved;
  }

  static_cast<Finding&>(track->last) = finding;
  track->last.is_foreground = is_foreground;
  track->last.newly_confirmed = finding.verdict == Verdict::kFound && !track->last.confirmed;
  if (finding.verdict == Verdict::kFound) {
    track->last.confirmed = true;
    if (!track->seen) ++track->times_found;
  }
  Sighting sighting = track->last;
  sighting.trajectory =
      CorrectDrift(track->tracked_path, track->last_present, {view.time, finding.box});
  track->seen = true;
  track->obscured = false;
  track->entered = track->entered || !AtSideEdge(finding.box);
  track->last_present = view.time;
  track->first_missed.reset();
  return sighting;
}

void Tracker::MissActive(Track& track, const View& view) {
  track.first_missed = track.first_missed.value_or(view.time);
  const Time missed = view.time - *track.first_missed;
  if (!AbsenceTimer(track.first_missed).WouldEndVisit(view.time)) return;
  // Water and leaves never correlate with their background, so a low correlation alone does not
  // show that something is there.
  const auto occupied = [&] {
    const Image& empty = track.appearance->background;
    return Correlation(view.thumbnail, empty, track.place) < kVehicleChanged &&
           (track.AppearanceCorrelation(view) >= kReplaced ||
            Changed(view, empty, CellsUnder(track.place.Scaled(kCoreShare))));
  };
  track.obscured = track.last.confirmed && track.last.motion_state == MotionState::kStopped &&
                   missed < kMaxOcclusion && occupied();
  track.expired = !track.obscured;
}

void Tracker::MissStationary(Track& track, Pass& pass) {
  const View& view = *pass.view;
  if (track.departed) {
    track.expired =
        track.Vacated(view, pass.mover_boxes) || view.time - track.last_present > kMaxOcclusion;
    if (!track.expired && track.AppearanceCorrelation(view) >= kUnchanged) MarkPresent(track, pass);
    return;
  }
  const bool is_new = track.last.motion_state == MotionState::kNeverMoved &&
                      view.time - track.stationary_since < TimeToScenery(track.last.kind);
  float covered = 0;
  bool started_moving = false;
  for (const Finding& mover : pass.movers) {
    const float share = ShareCovered(track.place, mover.box);
    // An object that was there from the start, and now moves, covers its own old place.
    const bool may_be_itself = is_new && mover.kind == track.last.kind &&
                               (mover.kind != Kind::kVehicle || !track.Established());
    started_moving = started_moving || (may_be_itself && share > kCoveredShare);
    if (!may_be_itself) covered += share;
  }
  if (covered > kCoveredShare) return;

  const bool changed =
      track.AppearanceCorrelation(view) < (started_moving ? kUnchanged : kReplaced);
  // When the whole view has changed, as when the lights go out, a change in the track's place is no
  // evidence that the object has left.
  if (!changed || (!started_moving && !SamePlace(view.thumbnail, track.appearance->thumbnail))) {
    if (changed) track.times_found = 0;
    MarkPresent(track, pass);
    return;
  }
  track.first_missed = track.first_missed.value_or(view.time);
  // Something that the teacher cannot detect may only be passing in front of the object.
  if (track.Established() && !started_moving &&
      !AbsenceTimer(track.first_missed).WouldEndVisit(view.time))
    return;
  Depart(track, is_new, *track.first_missed, pass);
}

void Tracker::Depart(Track& track, bool is_new, Time missed, Pass& pass) {
  pass.result.settled |= CellsUnder(track.place);
  if (track.Established() || (is_new && track.last.confirmed)) {
    Departure departure{.last = track.last,
                        .when = {.start = std::min(track.last_present, missed), .end = missed}};
    departure.last.motion_state = is_new ? MotionState::kNeverMoved : MotionState::kScenery;
    departure.last.box = track.place;
    pass.result.changes.departures.push_back(departure);
  }
  track.departed = true;
  track.expired = track.Vacated(*pass.view, pass.mover_boxes);
}

void Tracker::PruneTracks() {
  std::erase_if(tracks_, [](const Track& track) { return track.expired; });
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
    track.tracked_path = track.IsSubject()
                             ? TrajectoryAfter({track.last_present, track.last.box}, trajectories)
                             : Trajectory();
  }
  const std::vector<Candidate> candidates = FrontToBack(*view, findings);
  Pass pass{.view = view};
  // A finding that may yet prove to be stationary must not take a track away from one that moves.
  std::vector<bool> moving;
  moving.reserve(candidates.size());
  for (const auto& [finding, whole_box] : candidates) {
    moving.push_back(IsForeground(*view, finding, whole_box) &&
                     StationaryTrackFor(finding, whole_box, pass) == nullptr);
  }
  const auto best_candidates =
      MatchGreedily(tracks_.size(), candidates.size(), [&](size_t track, size_t candidate_index) {
        return moving[candidate_index]
                   ? tracks_[track].DistanceTo(candidates[candidate_index].finding, *view)
                   : std::nullopt;
      });
  for (size_t i = 0; i < best_candidates.size(); ++i)
    tracks_[i].best_candidate = best_candidates[i];

  for (; pass.candidate_index < candidates.size(); ++pass.candidate_index) {
    const auto& [finding, whole_box] = candidates[pass.candidate_index];
    const float correlation = BackgroundCorrelation(finding, whole_box, pass);
    bool moves = IsForeground(*view, finding, correlation);
    if (finding.verdict != Verdict::kUnwanted) {
      moves = pass.result.changes.sightings.emplace_back(AssignToTrack(finding, correlation, pass))
                  .Active();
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
      MissStationary(track, pass);
    }
  }
  PruneTracks();
  for (const Box& mover : pass.mover_boxes) pass.result.settled &= ~CellsUnder(mover);
  return std::move(pass.result);
}

bool Tracker::IsSubject(int track) const {
  return std::ranges::any_of(
      tracks_, [&](const Track& one) { return one.last.track == track && one.IsSubject(); });
}

bool Tracker::AnyBecomesScenery(Time time) const {
  return std::ranges::any_of(tracks_, [&](const Track& track) {
    return track.IsSubject() && time - track.stationary_since >= TimeToScenery(track.last.kind);
  });
}

std::vector<StationaryObject> Tracker::StationaryObjects() const {
  std::vector<StationaryObject> stationary_objects;
  for (const Track& track : tracks_) {
    if (!track.Established()) continue;
    stationary_objects.emplace_back(track.last, track.last_present).finding.box = track.place;
  }
  return stationary_objects;
}

void Tracker::SetStationaryObjects(std::span<const StationaryObject> stationary_objects) {
  for (Track& track : tracks_) {
    for (const StationaryObject& object : stationary_objects) {
      if (track.Established() && InPlace(object.finding.box, track.place))
        track.last_present = std::max(track.last_present, object.last_present);
    }
  }
}

bool Tracker::SceneryChanged(const View& view) {
  bool changed = false;
  for (Track& track : tracks_) {
    if (!track.Established() || view.time < track.next_check) continue;
    if (track.AppearanceCorrelation(view) >= kReplaced) {
      track.last_present = view.time;
      track.check_interval = kCheckInterval;
    } else {
      changed = true;
      // The checks back off, so that a lasting change does not cost a teacher call every second.
      track.check_interval =
          std::clamp(2 * track.check_interval, kCheckInterval, kMaxCheckInterval);
    }
    track.next_check = view.time + track.check_interval;
  }
  return changed;
}

}  // namespace eyelid::vision
