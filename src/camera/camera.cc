#include "camera/camera.h"

#include <algorithm>
#include <utility>

#include "camera/asking.h"
#include "camera/baselines.h"
#include "camera/picture_asking.h"
#include "track/resemblance.h"

namespace eyelid {
namespace {

constexpr uint64_t kAuditStream = 1;
// Questions unanswered for longer than this many others are given up.
constexpr size_t kMostPending = 64;
// A frame older than this, when its answer comes, may not show the place as it is now.
constexpr Time kOldestBackground = 10s;
// With frames this far apart, a walker may be in only one of them, as with pictures.
constexpr Time kPictureInterval = 1500ms;
// Stands in for Frigate's tracker, which keeps its detector running.
constexpr Time kFrigateAlert = 5s;
// A change larger than this share of the view, either way, gains nothing from a close look.
constexpr float kLargestLingering = 0.26F;
// Pictures are hours apart, so even a fixed thing is less like its background than in video.
constexpr float kFixedResemblance = 0.7F;

std::unique_ptr<Policy> MakePolicy(const CameraOptions& options, Auditor& auditor) {
  const bool pictures = options.medium == Medium::kPictures;
  if (pictures && options.gate == GateMode::kLearned) {
    return std::make_unique<PictureAsking>(options.skip_pictures, auditor);
  }
  if (options.gate == GateMode::kOff || (pictures && !options.skip_pictures))
    return MakePeriodicPolicy(1);
  if (options.gate == GateMode::kPeriodic) return MakePeriodicPolicy(options.periodic_share);
  if (options.gate == GateMode::kPublished) return MakePhasedPolicy(options.phases);
  if (options.gate == GateMode::kFrigate) return MakeFrigatePolicy(kFrigateAlert);
  if (pictures) return MakeFrigatePolicy({});
  return std::make_unique<Asking>(options, auditor);
}

std::optional<Box> Lingering(const Moment& moment) {
  const Cells& fired = moment.view.fired;
  const Cells cells = fired & ~Widened(fired & ~moment.steady);
  if (cells.none()) return std::nullopt;
  const Box box = BoxAround(cells);
  return std::max(box.width, box.height) <= kLargestLingering ? std::optional(box) : std::nullopt;
}

// Someone outside the zones does not count: they may step into one at any moment.
Cells OtherKindCells(std::span<const Finding> findings) {
  Cells named;
  for (const Finding& finding : findings) {
    if (finding.dismissal == Dismissal::kOtherKind) named |= CellsUnder(finding.box);
  }
  return named;
}

bool NamedAway(const View& view, std::span<const Finding> findings) {
  return view.fired.any() && (view.fired & ~Widened(OtherKindCells(findings))).none();
}

}  // namespace

Camera::Camera(std::string name, uint64_t boot, const CameraOptions& options, CameraEnd& link)
    : next_id_{.camera = std::move(name), .boot = boot},
      options_(options),
      link_(link),
      random_(options.seed, kAuditStream + 2 * boot),
      auditor_(random_, options.audit_draw),
      lookout_(options) {
  options.Validate();
  policy_ = MakePolicy(options, auditor_);
}

void Camera::BeginClip(std::string source, std::optional<std::span<const Observation>> first_pass) {
  source_ = std::move(source);
  source_changed_ = Time::min();
  first_pass_ = first_pass;
  now_.frame = best_.frame = {};
  tracker_ = {};
  witness_.LoseSight();
  last_frame_time_.reset();
  escort_ = Escort(FromSeconds(1 / options_.fps));
  blob_tracker_ = {};
  speck_tracker_ = {};
  policy_->BeginClip();
  lookout_.BeginClip(first_pass.has_value());
  pending_.clear();
  at_rest_ = false;
  awake_until_ = Time::min();
}

void Camera::ContinueClip(std::string source, Time last,
                          std::optional<std::span<const Observation>> first_pass) {
  if (best_.frame.time <= source_changed_) best_.frame = {};
  source_before_ = std::exchange(source_, std::move(source));
  source_changed_ = last;
  first_pass_ = first_pass;
}

Earlier Camera::EarlierAt(const Frame& frame) const {
  if (!first_pass_) return Earlier::kFirstPass;
  const auto later = std::ranges::upper_bound(*first_pass_, frame.time, {}, &Observation::time);
  if (later == first_pass_->begin()) return Earlier::kSkipped;
  const Observation& last = *std::prev(later);
  if (last.time == frame.time) return Earlier::kAnswered;
  return last.AnySubject() ? Earlier::kInVisit : Earlier::kSkipped;
}

// A busy hub leaves audits until last, and nothing waits on their answers.
Time Camera::Lag() const {
  const auto oldest = std::ranges::find_if(
      pending_, [](const Pending& asked) { return asked.grounds.reason != Reason::kAudit; });
  return oldest == pending_.end() ? Time{} : now_.frame.time - oldest->moment->view.time;
}

Testimony Camera::Testify() const {
  if (stopgap_) return {.busy = true, .overdue = true};
  Testimony testimony = witness_.Testify(now_.view.time);
  // With no gate, something is always on its way, and says nothing of the view.
  testimony.busy = testimony.busy || std::ranges::any_of(pending_, [](const Pending& asked) {
                     return asked.grounds.reason != Reason::kUngated;
                   });
  return testimony;
}

bool Camera::Dozes(const Frame& frame) const {
  return frame.skimmed && trusts_skimming_ && at_rest_ && frame.time > awake_until_;
}

bool Camera::MustSend(Time interval) const {
  return interval >= kPictureInterval && !options_.skip_pictures;
}

Situation Camera::Examine(const Frame& frame, Time interval) {
  const bool first = !now_.frame.pixels;
  now_.frame = frame;
  sight_.See(now_, first, lookout_.fine());
  if (Lag() < kOverdue) {
    stopgap_.reset();
  } else if (!stopgap_) {
    stopgap_.emplace(pending_.back().moment->view.time, auditor_);
  }
  // Without answers, where the subjects were last seen says nothing.
  const Cells subjects = stopgap_ ? Cells() : tracker_.subject_cells();
  Situation situation =
      MustSend(interval) ? lookout_.PassFrame(now_) : lookout_.ExamineFrame(now_, subjects.any());
  situation.interval = interval;
  if (stopgap_) lookout_.FallBackOnChange(now_, situation);
  doubt_ = situation.doubt;
  situation.subjects = subjects;
  escort_.Follow(now_.view, situation);
  const bool speck_due = speck_tracker_.Update(lookout_.specks());
  situation.blob_due =
      blob_tracker_.Update(frame.time, interval, lookout_.blobs(), subjects | situation.followed) ||
      (speck_due && subjects.none());
  situation.subject_rested = tracker_.AnyRested(frame.time);
  situation.light_changing = sight_.LightChanging(frame.time);
  situation.scenery_disturbed = tracker_.SceneryDisturbed(now_.view);
  situation.awaiting_answer = !pending_.empty();
  situation.earlier = EarlierAt(frame);
  if (situation.fired.any() && (!best_.frame.pixels || now_.score >= best_.score)) best_ = now_;
  return situation;
}

bool Camera::Look(const Frame& frame) {
  const Time interval =
      last_frame_time_ ? frame.time - *last_frame_time_ : FromSeconds(1 / options_.fps);
  last_frame_time_ = frame.time;
  // What is chosen without a look is sent whatever the look then shows, so audits test skimming
  // too.
  std::optional<Decision> unseen;
  if (Dozes(frame) && !MustSend(interval)) {
    unseen = Decide({.time = frame.time, .interval = interval, .doubt = Doubt::kNone});
    if (!unseen) {
      sight_.Learn(now_, {});  // It is the same picture again.
      return false;
    }
    asked_dozing_ = frame.time;
  }
  const Situation situation = Examine(frame.Decoded(), interval);
  at_rest_ = situation.Quiet() && lookout_.blobs().empty();
  if (!at_rest_) awake_until_ = frame.time + kVisitGap;
  Act(situation, unseen ? unseen : Decide(situation));
  // During a visit, what fires is the subjects on their way from where they were last seen.
  const Cells& subjects = situation.subjects;
  sight_.Learn(now_, subjects.any() ? subjects | now_.view.fired : Cells());
  return true;
}

void Camera::EndClip() {
  if (stopgap_ && best_.frame.pixels) {
    Ask(best_, {.reason = Reason::kFired, .doubt = doubt_});
  } else if (now_.frame.pixels && policy_->WantsLastFrame(now_.view.time)) {
    Ask(now_, {.reason = Reason::kClosing});
  }
}

void Camera::LookAtStill(const Still& still, const Frame& frame) {
  source_ = still.source;
  now_.frame = frame;
  now_.view.time = frame.time;
  still_scaler_.Scale(frame, now_.view.thumbnail);
  // The published gate has no use for a background.
  if (options_.gate != GateMode::kPublished) {
    album_.Describe(still.number, now_.view);
    album_.Add(still.number, now_.view.thumbnail);
  }
  Situation situation = lookout_.ExaminePicture(now_, still.number);
  situation.beside_subject = still.beside_subject;
  situation.earlier = still.second_pass ? Earlier::kSkipped : Earlier::kFirstPass;
  Act(situation, Decide(situation), still.number);
}

std::optional<Decision> Camera::Decide(const Situation& situation) {
  return stopgap_ ? stopgap_->Decide(situation, Lag()) : policy_->Decide(situation);
}

void Camera::Act(const Situation& situation, std::optional<Decision> decision, int64_t still) {
  if (decision) {
    Ask(decision->best_frame && best_.frame.pixels ? best_ : now_,
        {.reason = decision->reason,
         .probability = decision->probability,
         .doubt = situation.doubt,
         .rank = situation.rank},
        still);
  }
  if (const std::optional<Phase> phase = policy_->EndedPhase()) {
    link_.Send(PhaseEnd{.camera = next_id_.camera, .phase = *phase});
  }
}

void Camera::Ask(const Moment& moment, const Grounds& grounds, int64_t still) {
  Question question{
      .id = next_id_,
      .source = moment.frame.time <= source_changed_ ? source_before_ : source_,
      .frame_number = moment.frame.number,
      .grounds = grounds,
      .gate_version = lookout_.version(),
      .picture = std::make_shared<const Image>(ToImage(moment.frame, kLongestPictureSidePx)),
      .view = std::make_shared<const View>(moment.view),
      .lingering = options_.gate == GateMode::kLearned ? Lingering(moment) : std::nullopt,
      .vigils = tracker_.Vigils(),
      .trails = escort_.Trails(moment.view.time)};
  for (const View& quarter : moment.quarters)
    question.quarters.push_back(std::make_shared<const View>(quarter));

  const auto kept = std::make_shared<Moment>(moment);
  kept->frame = {};
  pending_.push_back({.sequence = next_id_.sequence++,
                      .grounds = grounds,
                      .moment = kept,
                      .trails = question.trails,
                      .still = still});
  link_.Send(std::move(question));
  blob_tracker_.OnAsked(moment.view.time);
  speck_tracker_.OnAsked();
  if (pending_.size() > kMostPending) pending_.pop_front();
  best_.frame = {};
}

bool Camera::Poll() {
  bool received = false;
  while (std::optional<ToCamera> message = link_.Receive()) {
    received = true;
    at_rest_ = false;
    std::visit([this](auto& content) { Handle(std::move(content)); }, *message);
  }
  return received;
}

void Camera::Handle(const Answer& answer) {
  const auto match = std::ranges::find(pending_, answer.id.sequence, &Pending::sequence);
  if (answer.id.boot != next_id_.boot || match == pending_.end()) return;
  const Pending asked = std::move(*match);
  // Tracks only move forward in time, so an answer overtaken by this one is of no more use.
  pending_.erase(pending_.begin(), match + 1);
  if (answer.failed) {
    witness_.LoseSight();
    return;
  }

  const Hearing hearing{.time = asked.moment->view.time,
                        .changes = options_.medium == Medium::kVideo
                                       ? Follow(asked, answer.findings)
                                       : File(asked, answer.findings),
                        .named_away = NamedAway(asked.moment->view, answer.findings)};
  policy_->Hear(hearing);
  witness_.Hear(hearing.time, hearing.changes);
  if (asked.grounds.reason == Reason::kAudit) {
    const bool missed = std::ranges::any_of(hearing.changes.sightings, &Sighting::IsNews);
    auditor_.Hear(asked.grounds.probability, missed);
    if (missed && hearing.time == asked_dozing_) trusts_skimming_ = false;
  }
  link_.Send(TrackUpdate{.id = answer.id, .changes = hearing.changes});
}

TrackChanges Camera::Follow(const Pending& asked, std::span<const Finding> findings) {
  const Moment& moment = *asked.moment;
  Tracker::Outcome outcome = tracker_.Update({asked.moment, &moment.view}, findings, asked.trails);
  escort_.Hear(moment.view.time, outcome.changes.sightings, tracker_);
  blob_tracker_.OnNamed(OtherKindCells(findings));
  for (const Sighting& sighting : outcome.changes.sightings) {
    if (sighting.IsSubject()) blob_tracker_.OnNamed(CellsUnder(sighting.box));
    if (sighting.Active() && !sighting.confirmed) blob_tracker_.OnUnsure(CellsUnder(sighting.box));
  }
  if (now_.view.time - moment.view.time > kOldestBackground || sight_.AbsorbNewLight(moment))
    return std::move(outcome.changes);

  // A change that has settled, with nothing wanted in it, is a lamp or a moved chair. Taking it
  // into the background at once saves asking about it until it fades in.
  Cells occupied = tracker_.subject_cells();
  for (const Sighting& sighting : outcome.changes.sightings) {
    if (sighting.Active()) occupied |= CellsUnder(sighting.box);
  }
  sight_.Absorb(moment, outcome.settled | (sight_.Settled(moment) & ~Widened(occupied)));
  return std::move(outcome.changes);
}

// In a picture nothing is followed, and whatever is found is a subject.
TrackChanges Camera::File(const Pending& asked, std::span<const Finding> findings) {
  const View& view = asked.moment->view;
  TrackChanges changes;
  for (const Finding& finding : findings) {
    if (finding.verdict == Verdict::kUnwanted) continue;
    Sighting& sighting = changes.sightings.emplace_back(Sighting{finding});
    sighting.stance = Stance::kMoving;
    sighting.confirmed = finding.verdict == Verdict::kFound;
    sighting.stands_out =
        Resemblance(view.thumbnail, view.background, finding.box) < kFixedResemblance;
    if (sighting.confirmed) lookout_.Unrank(asked.still);
    if (sighting.confirmed || sighting.stands_out) album_.Remove(asked.still);
  }
  return changes;
}

}  // namespace eyelid
