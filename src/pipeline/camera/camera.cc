#include "pipeline/camera/camera.h"

#include <algorithm>
#include <utility>

#include "pipeline/camera/picture_scheduler.h"
#include "pipeline/camera/video_scheduler.h"
#include "vision/track/correlation.h"

namespace eyelid::pipeline {
namespace {

constexpr uint64_t kAuditStream = 1;
// Questions unanswered for longer than this many others are given up.
constexpr size_t kMaxPending = 64;
// A frame older than this, when its answer comes, may not show the place as it is now.
constexpr Time kOldestBackground = 10s;
// With frames this far apart, a walker may be in only one of them, as with pictures.
constexpr Time kPictureInterval = 1500ms;
// A change larger than this share of the view, either way, gains nothing from a close look.
constexpr float kLargestLingering = 0.26F;
// Pictures are hours apart, so even a fixed thing is less like its background than in video.
constexpr float kFixedResemblance = 0.7F;

class SendEveryFrame : public Scheduler {
 public:
  std::optional<Decision> Decide(const FrameState& /*now*/) override {
    return Decision{.reason = SendReason::kUngated};
  }
};

class SendWhenFired : public Scheduler {
 public:
  std::optional<Decision> Decide(const FrameState& now) override {
    if (now.fired.none()) return std::nullopt;
    return Decision{.reason = SendReason::kFired};
  }
};

std::unique_ptr<Scheduler> MakeScheduler(const CameraOptions& options, Auditor& auditor) {
  if (options.gate == GateMode::kOff) return std::make_unique<SendEveryFrame>();
  if (options.medium == vision::Medium::kVideo)
    return std::make_unique<VideoScheduler>(options, auditor);
  if (options.gate == GateMode::kLearned)
    return std::make_unique<PictureScheduler>(options.skip_pictures, auditor);
  if (options.skip_pictures) return std::make_unique<SendWhenFired>();
  return std::make_unique<SendEveryFrame>();
}

std::optional<Box> Lingering(const AnalysedFrame& moment) {
  const vision::CellMask& fired = moment.view.fired;
  const vision::CellMask cells = fired & ~vision::Dilate(fired & ~moment.stable);
  if (cells.none()) return std::nullopt;
  const Box box = vision::BoxAround(cells);
  return std::max(box.width, box.height) <= kLargestLingering ? std::optional(box) : std::nullopt;
}

// Someone outside the zones does not count: they may step into one at any moment.
vision::CellMask OtherKindCells(std::span<const vision::Finding> findings) {
  vision::CellMask named;
  for (const vision::Finding& finding : findings) {
    if (finding.reject_reason == vision::RejectReason::kOtherKind)
      named |= vision::CellsUnder(finding.box);
  }
  return named;
}

bool NamedAway(const vision::View& view, std::span<const vision::Finding> findings) {
  return view.fired.any() && (view.fired & ~vision::Dilate(OtherKindCells(findings))).none();
}

}  // namespace

Camera::Camera(std::string name, uint64_t boot, const CameraOptions& options, CameraEnd& link,
               std::unique_ptr<Scheduler> scheduler)
    : next_id_{.camera = std::move(name), .boot = boot},
      options_(options),
      link_(link),
      random_(options.seed, kAuditStream + 2 * boot),
      auditor_(random_, options.audit_draw),
      gate_runner_(options) {
  options.Validate();
  policy_ = scheduler ? std::move(scheduler) : MakeScheduler(options, auditor_);
}

void Camera::BeginClip(std::string source, std::optional<std::span<const Observation>> first_pass) {
  source_ = std::move(source);
  source_changed_ = Time::min();
  first_pass_ = first_pass;
  now_.frame = best_.frame = {};
  tracker_ = {};
  presence_.Reset();
  last_frame_time_.reset();
  inter_frame_tracker_ = InterFrameTracker(FromSeconds(1 / options_.fps));
  blob_tracker_ = {};
  small_blob_tracker_ = {};
  policy_->BeginClip();
  gate_runner_.BeginClip(first_pass.has_value());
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

FirstPassResult Camera::EarlierAt(const video::Frame& frame) const {
  if (!first_pass_) return FirstPassResult::kFirstPass;
  const auto later = std::ranges::upper_bound(*first_pass_, frame.time, {}, &Observation::time);
  if (later == first_pass_->begin()) return FirstPassResult::kSkipped;
  const Observation& last = *std::prev(later);
  if (last.time == frame.time) return FirstPassResult::kAnswered;
  return last.AnySubject() ? FirstPassResult::kInVisit : FirstPassResult::kSkipped;
}

// A busy hub leaves audits until last, and nothing waits on their answers.
Time Camera::Lag() const {
  const auto oldest = std::ranges::find_if(
      pending_, [](const Pending& asked) { return asked.grounds.reason != SendReason::kAudit; });
  return oldest == pending_.end() ? Time{} : now_.frame.time - oldest->moment->view.time;
}

PresenceState Camera::Presence() const {
  if (offline_scheduler_) return {.busy = true, .overdue = true};
  PresenceState presence = presence_.State(now_.view.time);
  // With no gate, something is always on its way, and says nothing of the view.
  presence.busy = presence.busy || std::ranges::any_of(pending_, [](const Pending& asked) {
                    return asked.grounds.reason != SendReason::kUngated;
                  });
  return presence;
}

bool Camera::CanSkip(const video::Frame& frame) const {
  return frame.skimmed && trusts_skimming_ && at_rest_ && frame.time > awake_until_;
}

bool Camera::MustSend(Time interval) const {
  return interval >= kPictureInterval && !options_.skip_pictures;
}

FrameState Camera::Analyse(const video::Frame& frame, Time interval) {
  const bool first = !now_.frame.pixels;
  now_.frame = frame;
  preprocessor_.Process(now_, first, gate_runner_.uses_quarters());
  if (Lag() < kOverdue) {
    offline_scheduler_.reset();
  } else if (!offline_scheduler_) {
    offline_scheduler_.emplace(pending_.back().moment->view.time, auditor_);
  }
  // Without answers, where the subjects were last seen says nothing.
  const vision::CellMask subjects =
      offline_scheduler_ ? vision::CellMask() : tracker_.subject_cells();
  FrameState state = MustSend(interval) ? gate_runner_.PassFrame(now_)
                                        : gate_runner_.ScoreFrame(now_, subjects.any());
  state.interval = interval;
  if (offline_scheduler_) gate_runner_.FallBackOnChange(now_, state);
  fail_open_ = state.fail_open;
  state.subjects = subjects;
  inter_frame_tracker_.Update(now_.view, state);
  const bool speck_due = small_blob_tracker_.Update(gate_runner_.small_blobs());
  state.blob_due =
      blob_tracker_.Update(frame.time, interval, gate_runner_.blobs(), subjects | state.tracked) ||
      (speck_due && subjects.none());
  state.subject_became_scenery = tracker_.AnyBecomesScenery(frame.time);
  state.light_changing = preprocessor_.LightChanging(frame.time);
  state.scenery_changed = tracker_.SceneryChanged(now_.view);
  state.awaiting_response = !pending_.empty();
  state.first_pass = EarlierAt(frame);
  if (state.fired.any() && (!best_.frame.pixels || now_.score >= best_.score)) best_ = now_;
  return state;
}

bool Camera::ProcessFrame(const video::Frame& frame) {
  const Time interval =
      last_frame_time_ ? frame.time - *last_frame_time_ : FromSeconds(1 / options_.fps);
  last_frame_time_ = frame.time;
  // What is chosen without a look is sent whatever the look then shows, so audits test skimming
  // too.
  std::optional<Decision> unseen;
  if (CanSkip(frame) && !MustSend(interval)) {
    unseen = Decide({.time = frame.time, .interval = interval, .fail_open = FailOpenReason::kNone});
    if (!unseen) {
      preprocessor_.Update(now_, {});  // It is the same picture again.
      return false;
    }
    asked_dozing_ = frame.time;
  }
  const FrameState state = Analyse(frame.Decoded(), interval);
  at_rest_ = state.Quiet() && gate_runner_.blobs().empty();
  if (!at_rest_) awake_until_ = frame.time + vision::kVisitGap;
  Act(state, unseen ? unseen : Decide(state));
  // During a visit, what fires is the subjects on their way from where they were last seen.
  const vision::CellMask& subjects = state.subjects;
  preprocessor_.Update(now_, subjects.any() ? subjects | now_.view.fired : vision::CellMask());
  return true;
}

void Camera::EndClip() {
  if (offline_scheduler_ && best_.frame.pixels) {
    SendRequest(best_, {.reason = SendReason::kFired, .fail_open = fail_open_});
  } else if (now_.frame.pixels && policy_->WantsLastFrame(now_.view.time)) {
    SendRequest(now_, {.reason = SendReason::kEndCheck});
  }
}

void Camera::ProcessPicture(const Picture& still, const video::Frame& frame) {
  source_ = still.source;
  now_.frame = frame;
  now_.view.time = frame.time;
  still_scaler_.Scale(frame, now_.view.thumbnail);
  if (!options_.network_only) {
    reference_images_.EstimateBackground(still.number, now_.view);
    reference_images_.Add(still.number, now_.view.thumbnail);
  }
  FrameState state = gate_runner_.ScorePicture(now_, still.number);
  state.beside_subject = still.beside_subject;
  state.first_pass = still.second_pass ? FirstPassResult::kSkipped : FirstPassResult::kFirstPass;
  Act(state, Decide(state), still.number);
}

std::optional<Decision> Camera::Decide(const FrameState& state) {
  return offline_scheduler_ ? offline_scheduler_->Decide(state, Lag()) : policy_->Decide(state);
}

void Camera::Act(const FrameState& state, std::optional<Decision> decision, int64_t still) {
  if (decision) {
    SendRequest(decision->best_frame && best_.frame.pixels ? best_ : now_,
                {.reason = decision->reason,
                 .probability = decision->probability,
                 .fail_open = state.fail_open,
                 .rank = state.rank},
                still);
  }
}

void Camera::SendRequest(const AnalysedFrame& moment, const SendDecision& grounds, int64_t still) {
  DetectRequest request{
      .id = next_id_,
      .source = moment.frame.time <= source_changed_ ? source_before_ : source_,
      .frame_number = moment.frame.number,
      .grounds = grounds,
      .gate_version = gate_runner_.version(),
      .picture = std::make_shared<const Image>(video::ToImage(moment.frame, kLongestPictureSidePx)),
      .view = std::make_shared<const vision::View>(moment.view),
      .static_change = options_.HasSafeguards() ? Lingering(moment) : std::nullopt,
      .stationary_objects = tracker_.StationaryObjects(),
      .trajectories = inter_frame_tracker_.Trajectories(moment.view.time)};
  for (const vision::View& quarter : moment.quarters)
    request.quarters.push_back(std::make_shared<const vision::View>(quarter));

  const auto kept = std::make_shared<AnalysedFrame>(moment);
  kept->frame = {};
  pending_.push_back({.sequence = next_id_.sequence++,
                      .grounds = grounds,
                      .moment = kept,
                      .trajectories = request.trajectories,
                      .still = still});
  link_.Send(std::move(request));
  blob_tracker_.OnRequest(moment.view.time);
  small_blob_tracker_.OnRequest();
  if (pending_.size() > kMaxPending) pending_.pop_front();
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

void Camera::Handle(const DetectResponse& answer) {
  const auto match = std::ranges::find(pending_, answer.id.sequence, &Pending::sequence);
  if (answer.id.boot != next_id_.boot || match == pending_.end()) return;
  const Pending asked = std::move(*match);
  // Tracks only move forward in time, so an answer overtaken by this one is of no more use.
  pending_.erase(pending_.begin(), match + 1);
  if (answer.failed) {
    presence_.Reset();
    return;
  }

  const ResponseSummary response{.time = asked.moment->view.time,
                                 .changes = options_.medium == vision::Medium::kVideo
                                                ? TrackInVideo(asked, answer.findings)
                                                : RecordPicture(asked, answer.findings),
                                 .only_unwanted = NamedAway(asked.moment->view, answer.findings)};
  policy_->OnResponse(response);
  presence_.OnResponse(response.time, response.changes);
  if (asked.grounds.reason == SendReason::kAudit) {
    const bool missed =
        std::ranges::any_of(response.changes.sightings, &vision::Sighting::ShouldPassGate);
    auditor_.OnResponse(asked.grounds.probability, missed);
    if (missed && response.time == asked_dozing_) trusts_skimming_ = false;
  }
  link_.Send(TrackUpdate{.id = answer.id, .changes = response.changes});
}

vision::TrackChanges Camera::TrackInVideo(const Pending& asked,
                                          std::span<const vision::Finding> findings) {
  const AnalysedFrame& moment = *asked.moment;
  vision::Tracker::Result outcome =
      tracker_.Update({asked.moment, &moment.view}, findings, asked.trajectories);
  inter_frame_tracker_.OnResponse(moment.view.time, outcome.changes.sightings, tracker_);
  blob_tracker_.OnNamed(OtherKindCells(findings));
  for (const vision::Sighting& sighting : outcome.changes.sightings) {
    if (sighting.IsSubject()) blob_tracker_.OnNamed(vision::CellsUnder(sighting.box));
    if (sighting.Active() && !sighting.confirmed)
      blob_tracker_.OnUnsure(vision::CellsUnder(sighting.box));
  }
  if (now_.view.time - moment.view.time > kOldestBackground ||
      preprocessor_.ResetAfterLightChange(moment))
    return std::move(outcome.changes);

  // A change that has settled, with nothing wanted in it, is a lamp or a moved chair. Taking it
  // into the background at once saves asking about it until it fades in.
  vision::CellMask occupied = tracker_.subject_cells();
  for (const vision::Sighting& sighting : outcome.changes.sightings) {
    if (sighting.Active()) occupied |= vision::CellsUnder(sighting.box);
  }
  preprocessor_.ReplaceCells(
      moment, outcome.settled | (preprocessor_.StableCells(moment) & ~vision::Dilate(occupied)));
  return std::move(outcome.changes);
}

// In a picture nothing is followed, and whatever is found is a subject.
vision::TrackChanges Camera::RecordPicture(const Pending& asked,
                                           std::span<const vision::Finding> findings) {
  const vision::View& view = asked.moment->view;
  vision::TrackChanges changes;
  for (const vision::Finding& finding : findings) {
    if (finding.verdict == vision::Verdict::kUnwanted) continue;
    vision::Sighting& sighting = changes.sightings.emplace_back(vision::Sighting{finding});
    sighting.motion_state = vision::MotionState::kMoving;
    sighting.confirmed = finding.verdict == vision::Verdict::kFound;
    sighting.is_foreground =
        vision::Correlation(view.thumbnail, view.background, finding.box) < kFixedResemblance;
    if (sighting.confirmed) gate_runner_.RemoveFromRanking(asked.still);
    if (sighting.confirmed || sighting.is_foreground) reference_images_.Remove(asked.still);
  }
  return changes;
}

}  // namespace eyelid::pipeline
