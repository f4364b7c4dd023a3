#include "pipeline/camera/video_scheduler.h"

#include <algorithm>

#include "vision/gate/blobs.h"

namespace eyelid::pipeline {
namespace {

constexpr Time kSecondStartRequestDelay = 1s;
// Without a gate, this sends every second frame at five frames a second.
constexpr Time kLearningInterval = 400ms;

// The wait between rechecks is as long as every subject has been stationary, up to this limit.
constexpr Time kMaxRecheckWait = 8s;
// A tracked person or animal that has never moved needs a request only to become scenery, so the
// wait is this multiple of the time for which it has been stationary.
constexpr int kStationaryWaitFactor = 3;
constexpr Time kMaxStationaryWait = 30s;
// A track that degrades again and again costs at most this many calls in place of one recheck.
constexpr int kMaxDegradedCallsPerRecheck = 3;
// The minimum wait before a request about a new arrival during a visit, a degraded track, or a gate
// that has gone quiet.
constexpr Time kMinWait = 400ms;

// A new arrival that the teacher is unsure of may be gone by the next regular recheck.
constexpr int kArrivalRechecks = 2;

// A teacher often overlooks a subject for a second or two, so every frame is sent at first. Then
// the rate falls, until only each second's best frame is.
constexpr int kEmptyResponsesAtFullRate = 10;
constexpr int kEmptyResponsesForCreeping = 2;
constexpr Time kBackOffAfter = 10s;
constexpr Time kSparseInterval = 1s;

// Weak firing is a distant subject now and then, and a twig or an insect far more often. Three
// fruitless requests about it may come together, and then one every twenty seconds.
constexpr Time kWeakRequestCost = 20s;
constexpr Time kMaxWeakDebt = 2 * kWeakRequestCost;

}  // namespace

VideoScheduler::VideoScheduler(const CameraOptions& options, Auditor& auditor)
    : VideoScheduler(FromSeconds(options.recheck_s), options.gate == GateMode::kLearned,
                     options.live, &auditor) {}

VideoScheduler::VideoScheduler(Time recheck, bool learned, bool live, Auditor* auditor)
    : recheck_(recheck), learned_(learned), live_(live), auditor_(auditor) {}

void VideoScheduler::BeginClip() { *this = {recheck_, learned_, live_, auditor_}; }

// Frame times jitter around their ticks, and a frame that is just early must not delay a request by
// a whole tick.
bool VideoScheduler::Due(Time now, Time since, Time interval) const {
  return now - since + frame_interval_ / 2 > interval;
}

void VideoScheduler::ResetFiring() {
  firing_since_.reset();
  empty_responses_ = 0;
  unsure_while_firing_ = false;
  covered_cells_.reset();
}

void VideoScheduler::UpdateFiring(const FrameState& now) {
  frame_interval_ = now.interval;
  ++frames_since_request_;
  if (now.subject_moved) last_moved_ = now.time;
  weak_debt_ = std::max(Time{}, weak_debt_ - frame_interval_);
  frames_firing_ = now.fired.any() ? frames_firing_ + 1 : 0;
  if (now.fired.none()) {
    if (now.time - last_fired_ > vision::kVisitGap) ResetFiring();
    unexplained_ = false;
    return;
  }
  last_fired_ = now.time;
  if (!now.weak) {
    // A new arrival must not inherit the back-off that built up during a weak flicker.
    if (now.time - std::max(last_fired_strongly_, firing_since_.value_or(now.time)) >
        vision::kVisitGap)
      ResetFiring();
    last_fired_strongly_ = now.time;
  }
  fired_strongly_since_request_ = fired_strongly_since_request_ || !now.weak;
  firing_since_ = firing_since_.value_or(now.time);

  // Firing that is connected to the last request's cells, or to a subject, is taken to be the same
  // object. Any other firing is unexplained.
  const vision::CellMask near_subjects = vision::Dilate(now.subjects);
  requested_cells_ = vision::ConnectedTo(now.fired, requested_cells_ | now.subjects | now.tracked);
  unexplained_ = requested_cells_ != now.fired;
  fired_elsewhere_ = fired_elsewhere_ || (now.fired & ~near_subjects).any();
}

std::optional<Decision> VideoScheduler::OnFiring(const FrameState& now) const {
  if (!firing_since_) return std::nullopt;
  // Something that the teacher is unsure of is no lamp or twig, and may be clear in only a few
  // frames.
  const bool arriving = now.time - *firing_since_ < kArrivalLength;
  const bool promising = arriving && unsure_while_firing_;
  // A lamp coming on makes the gate fire until the exposure has settled. A live camera has no
  // second pass to make up for mistaking a car for a lamp, and its responses may be too slow to
  // wait for.
  const bool exposure_changing =
      !promising && (live_ ? now.FiredEverywhere() : now.light_changing && empty_responses_ > 0);
  if (exposure_changing ||
      now.time - *firing_since_ >= (now.awaiting_response ? kArrivalLength : kBackOffAfter)) {
    if (fired_strongly_since_request_ && Due(now.time, last_request_, kSparseInterval)) {
      return Decision{.reason = SendReason::kFired, .best_frame = !exposure_changing};
    }
    if (!now.weak || !Due(now.time, last_request_, kSparseInterval)) return std::nullopt;
  }
  if (now.fired.none()) return std::nullopt;
  if (now.weak && !promising && !(arriving && last_fired_strongly_ >= *firing_since_)) {
    const bool worth_sending =
        frames_firing_ > 1 && weak_debt_ <= kMaxWeakDebt && Due(now.time, last_request_, kMinWait);
    return worth_sending ? std::optional(Decision{.reason = SendReason::kWeak}) : std::nullopt;
  }
  // A subject that edges into or out of view gives the teacher nothing new from frame to frame.
  const bool creeping = learned_ && empty_responses_ >= kEmptyResponsesForCreeping &&
                        (now.fired & ~covered_cells_).none();
  if (creeping && !Due(now.time, last_request_, kSparseInterval)) return std::nullopt;
  const bool eager = empty_responses_ < kEmptyResponsesAtFullRate || unexplained_;
  if (!eager && !Due(now.time, last_request_, kMinWait)) return std::nullopt;
  return Decision{.reason = SendReason::kFired};
}

std::optional<Decision> VideoScheduler::DuringVisit(const FrameState& now) const {
  const bool min_wait_over = Due(now.time, last_request_, kMinWait);
  if (absence_.since()) {
    // This test is exact, unlike Due(), because the two empty responses must span the whole gap.
    if (absence_.WouldEndVisit(now.time) && !absence_.WouldEndVisit(last_request_)) {
      return Decision{.reason = SendReason::kEndCheck};
    }
    // The teacher failed on the last request, or the hub did not run it, so the check is repeated.
    if (!now.awaiting_response && now.time - last_request_ >= vision::kVisitGap) {
      return Decision{.reason = SendReason::kEndCheck};
    }
    // This long after the last sighting, whatever fires may be the next visit.
    if (now.time - last_occupied_ > vision::kVisitGap || unexplained_) return OnFiring(now);
    if (now.fired.any() && Due(now.time, last_request_, recheck_)) {
      return Decision{.reason = SendReason::kRecheck};
    }
    return std::nullopt;
  }
  if (unexplained_ && min_wait_over) return Decision{.reason = SendReason::kFired};
  if (now.awaiting_response && recheck_ > Time{}) return std::nullopt;
  if (unsure_of_moving_ && arrival_rechecks_left_ > 0)
    return Decision{.reason = SendReason::kRecheck};
  if (now.track_degraded &&
      Due(now.time, last_request_, std::max(kMinWait, recheck_ / kMaxDegradedCallsPerRecheck)))
    return Decision{.reason = SendReason::kRecheck};
  const bool gone_quiet = fired_at_request_ && Due(now.time, last_fired_, kMinWait);
  Time wait = recheck_;
  if (!fired_elsewhere_ && !gone_quiet && !now.subject_moved && !now.subject_became_scenery &&
      !tiny_subject_ && recheck_ > Time{}) {
    wait = std::max(wait, std::min(last_occupied_ - last_moved_, kMaxRecheckWait));
  }
  if (Due(now.time, last_request_, wait)) return Decision{.reason = SendReason::kRecheck};
  return std::nullopt;
}

// A subject that has not moved is in the background, where the gate cannot see it.
bool VideoScheduler::StationaryDue(const FrameState& now) const {
  if (!stationary_since_) return false;
  const Time stationary_for = last_request_ - *stationary_since_;
  const Time wait =
      std::min(now.stationary_moved ? stationary_for / 2 : kStationaryWaitFactor * stationary_for,
               kMaxStationaryWait);
  return Due(now.time, last_request_, recheck_ > Time{} ? std::max(recheck_, wait) : Time{});
}

std::optional<Decision> VideoScheduler::InSecondPass(const FrameState& now) const {
  if (now.first_pass == FirstPassResult::kAnswered) return Decision{.reason = SendReason::kRepeat};
  if (now.first_pass == FirstPassResult::kInVisit) return std::nullopt;
  return OnGate(now);
}

std::optional<Decision> VideoScheduler::OnGate(const FrameState& now) const {
  if (const auto decision = in_visit_ ? DuringVisit(now) : OnFiring(now)) return decision;
  if (now.blob_due && Due(now.time, last_request_, kMinWait))
    return Decision{.reason = SendReason::kFired};
  const Time interval = std::max(kSparseInterval, in_visit_ ? recheck_ : Time{});
  if (now.fail_open == FailOpenReason::kNone || !Due(now.time, last_request_, interval))
    return std::nullopt;
  return Decision{.reason = SendReason::kLearning};
}

std::optional<Decision> VideoScheduler::Choose(const FrameState& now) {
  if (now.first_pass != FirstPassResult::kFirstPass) return InSecondPass(now);
  if (!clip_start_) {
    clip_start_ = now.time;
    return Decision{.reason = SendReason::kClipStart};
  }
  if (now.must_send) return Decision{.reason = SendReason::kUngated};
  if (now.fail_open == FailOpenReason::kUntrained || now.fail_open == FailOpenReason::kDamaged) {
    start_checked_ = true;
    const bool every_frame = in_visit_ && recheck_ == Time{};
    if (!every_frame && !Due(now.time, last_request_, kLearningInterval)) return std::nullopt;
    return Decision{.reason = SendReason::kLearning};
  }
  // On a live camera, the clip's first two requests must be far enough apart to close a visit that
  // ended during a break.
  const Time second_request_delay =
      live_ ? vision::kVisitGap + frame_interval_ : kSecondStartRequestDelay;
  if (!start_checked_ && Due(now.time, *clip_start_, second_request_delay)) {
    start_checked_ = true;
    return Decision{.reason = SendReason::kClipStart};
  }
  if (const auto decision = OnGate(now)) return decision;
  // Someone who is stationary from the start is in the background, where only the teacher can see
  // them.
  if (unsure_of_stationary_ && last_request_ - *clip_start_ < kArrivalLength &&
      Due(now.time, last_request_, kSparseInterval))
    return Decision{.reason = SendReason::kClipStart};
  if (in_visit_) return std::nullopt;

  if (now.scenery_changed || StationaryDue(now)) return Decision{.reason = SendReason::kScenery};

  const std::optional<double> probability = auditor_->DrawFrame(frame_interval_);
  if (!probability) return std::nullopt;
  return Decision{.reason = SendReason::kAudit, .probability = *probability};
}

std::optional<Decision> VideoScheduler::Decide(const FrameState& now) {
  UpdateFiring(now);
  const std::optional<Decision> decision = Choose(now);
  if (decision) {
    if (decision->reason == SendReason::kWeak) weak_debt_ += kWeakRequestCost;
    arrival_rechecks_left_ = decision->reason == SendReason::kFired && in_visit_
                                 ? kArrivalRechecks
                                 : std::max(0, arrival_rechecks_left_ - 1);
    last_request_ = now.time;
    frames_since_request_ = 0;
    requested_cells_ = now.fired;
    covered_cells_ = in_visit_ && !absence_.since() ? now.fired : covered_cells_ | now.fired;
    fired_at_request_ = now.fired.any();
    fired_strongly_since_request_ = fired_elsewhere_ = false;
  }
  return decision;
}

void VideoScheduler::OnResponse(const ResponseSummary& response) {
  const auto& [time, changes, only_unwanted] = response;
  const auto any = [&](auto test) { return std::ranges::any_of(changes.sightings, test); };
  if (any(&vision::Sighting::IsStationaryCandidate)) {
    stationary_since_ = stationary_since_.value_or(time);
  } else {
    stationary_since_.reset();
  }

  unsure_of_stationary_ = any([](const vision::Sighting& seen) {
    return seen.motion_state == vision::MotionState::kNeverMoved && !seen.confirmed &&
           seen.kind != vision::Kind::kVehicle;
  });
  unsure_of_moving_ = any([](const vision::Sighting& seen) {
    return seen.motion_state == vision::MotionState::kMoving && !seen.confirmed;
  });
  if (!unsure_of_moving_) arrival_rechecks_left_ = 0;

  // Neither the gate nor the tracker can be relied on to notice such a subject leave.
  tiny_subject_ = any([](const vision::Sighting& seen) {
    return seen.IsSubject() && seen.box.Area() * vision::kThumbnailPixels < vision::kSubjectAreaPx;
  });

  const bool active = any(&vision::Sighting::Active);
  if (active) weak_debt_ = {};
  if (any(&vision::Sighting::IsSubject)) {
    if (!in_visit_) last_moved_ = std::max(last_moved_, time);
    in_visit_ = true;
    last_occupied_ = time;
    absence_.Update(time, true);
    firing_since_.reset();
    empty_responses_ = 0;
    unsure_while_firing_ = false;
    return;
  }
  if (firing_since_ && !active) ++empty_responses_;
  if (firing_since_ && active) unsure_while_firing_ = true;
  // The teacher has explained all the firing, so there is no use in sending every frame.
  if (firing_since_ && only_unwanted)
    firing_since_ = std::min(*firing_since_, time - kBackOffAfter);
  // In hindsight the object that left was a subject, and its event needs closing like any other.
  if (!changes.departures.empty()) in_visit_ = true;
  if (!in_visit_) return;
  absence_.Update(time, false);
  if (absence_.visit_over()) {
    in_visit_ = false;
    absence_ = {};
  }
}

bool VideoScheduler::WantsLastFrame(Time time) const {
  const bool subject_in_view = (in_visit_ && !absence_.since()) || stationary_since_;
  return frames_since_request_ > 0 &&
         (subject_in_view ? time - last_request_ >= recheck_ / 2 : fired_strongly_since_request_);
}

}  // namespace eyelid::pipeline
