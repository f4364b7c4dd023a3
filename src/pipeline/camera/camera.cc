#include "pipeline/camera/camera.h"

#include <algorithm>
#include <utility>

#include "pipeline/camera/picture_scheduler.h"
#include "pipeline/camera/video_scheduler.h"
#include "pipeline/events/picture_events.h"

namespace eyelid::pipeline {
namespace {

constexpr uint64_t kAuditStream = 1;
// A frame that is older than this when its response comes may be too stale to use as background.
constexpr Time kMaxBackgroundAge = 10s;
// With frames this far apart, a walker may be in only one of them, as with pictures.
constexpr Time kPictureInterval = 1500ms;
// A change wider or taller than this share of the view gains nothing from detection in a crop.
constexpr float kMaxStaticChangeSize = 0.26F;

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

std::optional<Box> FindStaticChange(const AnalysedFrame& analysed) {
  const vision::CellMask& fired = analysed.view.fired;
  const vision::CellMask cells = fired & ~vision::Dilate(fired & ~analysed.stable);
  if (cells.none()) return std::nullopt;
  const Box box = vision::BoxAround(cells);
  return std::max(box.width, box.height) <= kMaxStaticChangeSize ? std::optional(box)
                                                                 : std::nullopt;
}

// An object rejected for being outside the zones does not count, as it may enter one at any moment.
vision::CellMask OtherKindCells(std::span<const vision::Finding> findings) {
  vision::CellMask cells;
  for (const vision::Finding& finding : findings) {
    if (finding.reject_reason == vision::RejectReason::kOtherKind)
      cells |= vision::CellsUnder(finding.box);
  }
  return cells;
}

bool OnlyUnwantedFired(const vision::View& view, std::span<const vision::Finding> findings) {
  return view.fired.any() && (view.fired & ~vision::Dilate(OtherKindCells(findings))).none();
}

}  // namespace

Camera::Camera(uint64_t boot, const CameraOptions& options, Link& link,
               std::unique_ptr<Scheduler> scheduler)
    : next_id_{.boot = boot},
      options_(options),
      link_(link),
      random_(options.seed, kAuditStream + 2 * boot),
      auditor_(random_, options.audit_draw),
      gate_runner_(options) {
  options.Validate();
  scheduler_ = scheduler ? std::move(scheduler) : MakeScheduler(options, auditor_);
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
  scheduler_->BeginClip();
  gate_runner_.BeginClip(first_pass.has_value());
  pending_.clear();
  idle_ = false;
  awake_until_ = Time::min();
}

void Camera::ContinueClip(std::string source, Time last,
                          std::optional<std::span<const Observation>> first_pass) {
  if (best_.frame.time <= source_changed_) best_.frame = {};
  previous_source_ = std::exchange(source_, std::move(source));
  source_changed_ = last;
  first_pass_ = first_pass;
}

FirstPassResult Camera::FirstPassResultAt(const video::Frame& frame) const {
  if (!first_pass_) return FirstPassResult::kFirstPass;
  const auto later = std::ranges::upper_bound(*first_pass_, frame.time, {}, &Observation::time);
  if (later == first_pass_->begin()) return FirstPassResult::kSkipped;
  const Observation& last = *std::prev(later);
  if (last.time == frame.time) return FirstPassResult::kAnswered;
  return last.AnySubject() ? FirstPassResult::kInVisit : FirstPassResult::kSkipped;
}

// Audits do not count towards the lag: a busy hub leaves them until last, and nothing waits on
// their responses.
Time Camera::Lag() const {
  const auto oldest = std::ranges::find_if(pending_, [](const Pending& pending) {
    return pending.send_decision.reason != SendReason::kAudit;
  });
  return oldest == pending_.end() ? Time{} : now_.frame.time - oldest->analysed->view.time;
}

PresenceState Camera::Presence() const {
  if (offline_scheduler_) return {.busy = true, .overdue = true};
  PresenceState presence = presence_.State(now_.view.time);
  // With no gate, a request is always pending, so an ungated one says nothing about presence.
  presence.busy = presence.busy || std::ranges::any_of(pending_, [](const Pending& pending) {
                    return pending.send_decision.reason != SendReason::kUngated;
                  });
  return presence;
}

bool Camera::CanSkip(const video::Frame& frame) const {
  return frame.skimmed && trusts_skimming_ && idle_ && frame.time > awake_until_;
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
    offline_scheduler_.emplace(pending_.back().analysed->view.time, auditor_);
  }
  // Without responses, the subjects' last known places are out of date.
  const vision::CellMask subjects =
      offline_scheduler_ ? vision::CellMask() : tracker_.subject_cells();
  FrameState state = MustSend(interval) ? gate_runner_.PassFrame(now_)
                                        : gate_runner_.ScoreFrame(now_, subjects.any());
  state.interval = interval;
  if (offline_scheduler_) gate_runner_.FallBackOnChange(now_, state);
  fail_open_ = state.fail_open;
  state.subjects = subjects;
  inter_frame_tracker_.Update(now_.view, state);
  const bool small_blob_due = small_blob_tracker_.Update(gate_runner_.small_blobs());
  state.blob_due =
      blob_tracker_.Update(frame.time, interval, gate_runner_.blobs(), subjects | state.tracked) ||
      (small_blob_due && subjects.none());
  state.subject_became_scenery = tracker_.AnyBecomesScenery(frame.time);
  state.light_changing = preprocessor_.LightChanging(frame.time);
  state.scenery_changed = tracker_.SceneryChanged(now_.view);
  state.awaiting_response = !pending_.empty();
  state.first_pass = FirstPassResultAt(frame);
  if (state.fired.any() && (!best_.frame.pixels || now_.score >= best_.score)) best_ = now_;
  return state;
}

bool Camera::ProcessFrame(const video::Frame& frame) {
  const Time interval =
      last_frame_time_ ? frame.time - *last_frame_time_ : FromSeconds(1 / options_.fps);
  last_frame_time_ = frame.time;
  // A skimmed frame is chosen before it is analysed, and is then sent whatever the analysis shows,
  // so that audits test skimming too.
  std::optional<Decision> skim_decision;
  if (CanSkip(frame) && !MustSend(interval)) {
    skim_decision =
        Decide({.time = frame.time, .interval = interval, .fail_open = FailOpenReason::kNone});
    if (!skim_decision) {
      preprocessor_.Update(now_, {});  // A skimmed frame is taken to be the same as the last one.
      return false;
    }
    last_skimmed_request_ = frame.time;
  }
  const FrameState state = Analyse(frame.Decoded(), interval);
  idle_ = state.Quiet() && gate_runner_.blobs().empty();
  if (!idle_) awake_until_ = frame.time + vision::kVisitGap;
  SendIfDecided(state, skim_decision ? skim_decision : Decide(state));
  // During a visit, the cells that fire hold subjects that have moved since they were last seen, so
  // they are kept out of the background too.
  const vision::CellMask& subjects = state.subjects;
  preprocessor_.Update(now_, subjects.any() ? subjects | now_.view.fired : vision::CellMask());
  return true;
}

void Camera::EndClip() {
  if (offline_scheduler_ && best_.frame.pixels) {
    SendRequest(best_, {.reason = SendReason::kFired, .fail_open = fail_open_});
  } else if (now_.frame.pixels && scheduler_->WantsLastFrame(now_.view.time)) {
    SendRequest(now_, {.reason = SendReason::kEndCheck});
  }
}

void Camera::ProcessPicture(const Picture& picture, const video::Frame& frame) {
  source_ = picture.source;
  now_.frame = frame;
  now_.view.time = frame.time;
  picture_scaler_.Scale(frame, now_.view.thumbnail);
  if (!options_.network_only) {
    reference_images_.EstimateBackground(picture.number, now_.view);
    reference_images_.Add(picture.number, now_.view.thumbnail);
  }
  FrameState state = gate_runner_.ScorePicture(now_, picture.number);
  state.beside_subject = picture.beside_subject;
  state.first_pass = picture.second_pass ? FirstPassResult::kSkipped : FirstPassResult::kFirstPass;
  SendIfDecided(state, Decide(state), picture.number);
}

std::optional<Decision> Camera::Decide(const FrameState& state) {
  return offline_scheduler_ ? offline_scheduler_->Decide(state, Lag()) : scheduler_->Decide(state);
}

void Camera::SendIfDecided(const FrameState& state, std::optional<Decision> decision,
                           int64_t picture_number) {
  if (decision) {
    SendRequest(decision->best_frame && best_.frame.pixels ? best_ : now_,
                {.reason = decision->reason,
                 .probability = decision->probability,
                 .fail_open = state.fail_open,
                 .rank = state.rank},
                picture_number);
  }
}

void Camera::SendRequest(const AnalysedFrame& analysed, const SendDecision& send_decision,
                         int64_t picture_number) {
  DetectRequest request{
      .id = next_id_,
      .source = analysed.frame.time <= source_changed_ ? previous_source_ : source_,
      .frame_number = analysed.frame.number,
      .send_decision = send_decision,
      .gate_version = gate_runner_.version(),
      .picture = std::make_shared<const Image>(video::ToImage(analysed.frame, kMaxPictureSidePx)),
      .view = std::make_shared<const vision::View>(analysed.view),
      .static_change = options_.HasSafeguards() ? FindStaticChange(analysed) : std::nullopt,
      .stationary_objects = tracker_.StationaryObjects(),
      .trajectories = inter_frame_tracker_.Trajectories(analysed.view.time)};
  for (const vision::View& quarter : analysed.quarters)
    request.quarters.push_back(std::make_shared<const vision::View>(quarter));

  const auto kept = std::make_shared<AnalysedFrame>(analysed);
  kept->frame = {};
  pending_.push_back({.sequence = next_id_.sequence++,
                      .send_decision = send_decision,
                      .analysed = kept,
                      .trajectories = request.trajectories,
                      .picture_number = picture_number});
  link_.Send(std::move(request));
  blob_tracker_.OnRequest(analysed.view.time);
  small_blob_tracker_.OnRequest();
  if (std::ssize(pending_) > kMaxPending) pending_.pop_front();
  best_.frame = {};
}

bool Camera::Poll() {
  bool received = false;
  while (std::optional<ToCamera> message = link_.Receive()) {
    received = true;
    idle_ = false;
    std::visit([this](auto& content) { Handle(std::move(content)); }, *message);
  }
  return received;
}

void Camera::Handle(const DetectResponse& response) {
  const auto match = std::ranges::find(pending_, response.id.sequence, &Pending::sequence);
  if (response.id.boot != next_id_.boot || match == pending_.end()) return;
  const Pending pending = std::move(*match);
  // Tracks only move forward in time, so responses to earlier requests are of no more use.
  pending_.erase(pending_.begin(), match + 1);
  if (response.failed) {
    presence_.Reset();
    return;
  }

  const ResponseSummary summary{
      .time = pending.analysed->view.time,
      .changes = options_.medium == vision::Medium::kVideo
                     ? TrackInVideo(pending, response.findings)
                     : RecordPicture(pending, response.findings),
      .only_unwanted = OnlyUnwantedFired(pending.analysed->view, response.findings)};
  scheduler_->OnResponse(summary);
  presence_.OnResponse(summary.time, summary.changes);
  if (pending.send_decision.reason == SendReason::kAudit) {
    const bool missed =
        std::ranges::any_of(summary.changes.sightings, &vision::Sighting::ShouldPassGate);
    auditor_.OnResponse(pending.send_decision.probability, missed);
    if (missed && summary.time == last_skimmed_request_) trusts_skimming_ = false;
  }
  link_.OnTracked(summary.time, summary.changes);
}

vision::TrackChanges Camera::TrackInVideo(const Pending& pending,
                                          std::span<const vision::Finding> findings) {
  const AnalysedFrame& analysed = *pending.analysed;
  vision::Tracker::Result result =
      tracker_.Update({pending.analysed, &analysed.view}, findings, pending.trajectories);
  inter_frame_tracker_.OnResponse(analysed.view.time, result.changes.sightings, tracker_);
  blob_tracker_.OnClassified(OtherKindCells(findings));
  for (const vision::Sighting& sighting : result.changes.sightings) {
    if (sighting.IsSubject()) blob_tracker_.OnClassified(vision::CellsUnder(sighting.box));
    if (sighting.Active() && !sighting.confirmed)
      blob_tracker_.OnUnsure(vision::CellsUnder(sighting.box));
  }
  if (now_.view.time - analysed.view.time > kMaxBackgroundAge ||
      preprocessor_.ResetAfterLightChange(analysed))
    return std::move(result.changes);

  // A change that has settled, with nothing wanted in it, is a lamp or a moved chair. Taking it
  // into the background at once saves the requests that it would cause until it faded in.
  vision::CellMask occupied = tracker_.subject_cells();
  for (const vision::Sighting& sighting : result.changes.sightings) {
    if (sighting.Active()) occupied |= vision::CellsUnder(sighting.box);
  }
  preprocessor_.ReplaceCells(
      analysed, result.settled | (preprocessor_.StableCells(analysed) & ~vision::Dilate(occupied)));
  return std::move(result.changes);
}

vision::TrackChanges Camera::RecordPicture(const Pending& pending,
                                           std::span<const vision::Finding> findings) {
  vision::TrackChanges changes = PictureSightings(pending.analysed->view, findings);
  for (const vision::Sighting& sighting : changes.sightings) {
    if (sighting.confirmed) gate_runner_.RemoveFromRanking(pending.picture_number);
    if (sighting.confirmed || sighting.is_foreground)
      reference_images_.Remove(pending.picture_number);
  }
  return changes;
}

}  // namespace eyelid::pipeline
