#include "pipeline/camera/video_scheduler.h"

#include <algorithm>

namespace eyelid::pipeline {
namespace {

constexpr Time kSecondOpeningLook = 1s;
// Without a gate, five frames a second are sent at every second frame.
constexpr Time kLearningInterval = 400ms;

// The wait between rechecks is as long as every subject has stood still, up to this.
constexpr Time kLongestRecheck = 8s;
// One who has never moved, and is followed, needs a look only to become scenery.
constexpr int kWaitPerSitting = 3;
constexpr Time kLongestSitterWait = 30s;
// A track that decays again and again costs at most this many calls in place of one.
constexpr int kDecaysPerRecheck = 3;
// The least wait before asking about a newcomer during a visit, a decayed track or a gate gone
// quiet.
constexpr Time kShortestWait = 400ms;

// A newcomer whom the teacher is unsure of may be gone by the next recheck.
constexpr int kLooksAtNewcomer = 2;

// A teacher often overlooks a subject for a second or two, so every frame is sent at first. Then
// the rate falls, until only each second's best frame is.
constexpr int kEmptyAnswersAtFullRate = 10;
constexpr int kEmptyAnswersForCreeping = 2;
constexpr Time kPatience = 10s;
constexpr Time kSparseInterval = 1s;

// Faint firing is a distant subject now and then, and a twig or an insect far more often. Three
// fruitless questions about it may come together, and then one every twenty seconds.
constexpr Time kFaintCost = 20s;
constexpr Time kMaxFaintDebt = 2 * kFaintCost;

}  // namespace

VideoScheduler::VideoScheduler(const CameraOptions& options, Auditor& auditor)
    : VideoScheduler(FromSeconds(options.recheck_s), options.gate == GateMode::kLearned,
                     options.live, &auditor) {}

VideoScheduler::VideoScheduler(Time recheck, bool learned, bool live, Auditor* auditor)
    : recheck_(recheck), learned_(learned), live_(live), auditor_(auditor) {}

void VideoScheduler::BeginClip() { *this = {recheck_, learned_, live_, auditor_}; }

// Frames fall a little either side of their ticks, and one just short must not cost a whole tick.
bool VideoScheduler::Due(Time now, Time since, Time interval) const {
  return now - since + frame_interval_ / 2 > interval;
}

void VideoScheduler::ForgetFiring() {
  firing_since_.reset();
  empty_answers_ = 0;
  glimpsed_ = false;
  ground_covered_.reset();
}

void VideoScheduler::Watch(const FrameState& now) {
  frame_interval_ = now.interval;
  ++frames_since_asked_;
  if (now.subject_moved) last_moved_ = now.time;
  faint_debt_ = std::max(Time{}, faint_debt_ - frame_interval_);
  frames_firing_ = now.fired.any() ? frames_firing_ + 1 : 0;
  if (now.fired.none()) {
    if (now.time - last_fired_ > vision::kVisitGap) ForgetFiring();
    unexplained_ = false;
    return;
  }
  last_fired_ = now.time;
  if (!now.weak) {
    // A newcomer must not inherit the patience that was spent on a faint flicker.
    if (now.time - std::max(last_fired_firmly_, firing_since_.value_or(now.time)) >
        vision::kVisitGap)
      ForgetFiring();
    last_fired_firmly_ = now.time;
  }
  fired_firmly_since_asked_ = fired_firmly_since_asked_ || !now.weak;
  firing_since_ = firing_since_.value_or(now.time);

  // Follow the blobs that were asked about: they own whatever fires next to them.
  const vision::CellMask near_subjects = vision::Dilate(now.subjects);
  asked_about_ = vision::ConnectedTo(now.fired, asked_about_ | now.subjects | now.tracked);
  unexplained_ = asked_about_ != now.fired;
  strayed_ = strayed_ || (now.fired & ~near_subjects).any();
}

std::optional<Decision> VideoScheduler::OnFiring(const FrameState& now) const {
  if (!firing_since_) return std::nullopt;
  // What the teacher has half seen is no lamp or twig, and may be plain in only a few frames.
  const bool arriving = now.time - *firing_since_ < kArrivalLength;
  const bool promising = arriving && glimpsed_;
  // A lamp coming on makes the gate fire until the exposure has settled. Live, no second pass makes
  // up for mistaking a car for one, and answers may be too slow to wait for.
  const bool dazzled =
      !promising && (live_ ? now.FiredEverywhere() : now.light_changing && empty_answers_ > 0);
  if (dazzled ||
      now.time - *firing_since_ >= (now.awaiting_response ? kArrivalLength : kPatience)) {
    if (fired_firmly_since_asked_ && Due(now.time, last_asked_, kSparseInterval)) {
      return Decision{.reason = SendReason::kFired, .best_frame = !dazzled};
    }
    if (!now.weak || !Due(now.time, last_asked_, kSparseInterval)) return std::nullopt;
  }
  if (now.fired.none()) return std::nullopt;
  if (now.weak && !promising && !(arriving && last_fired_firmly_ >= *firing_since_)) {
    const bool worth_a_look = frames_firing_ > 1 && faint_debt_ <= kMaxFaintDebt &&
                              Due(now.time, last_asked_, kShortestWait);
    return worth_a_look ? std::optional(Decision{.reason = SendReason::kWeak}) : std::nullopt;
  }
  // One who is edging into view or out of it gives the teacher nothing new from frame to frame.
  const bool creeping = learned_ && empty_answers_ >= kEmptyAnswersForCreeping &&
                        (now.fired & ~ground_covered_).none();
  if (creeping && !Due(now.time, last_asked_, kSparseInterval)) return std::nullopt;
  const bool eager = empty_answers_ < kEmptyAnswersAtFullRate || unexplained_;
  if (!eager && !Due(now.time, last_asked_, kShortestWait)) return std::nullopt;
  return Decision{.reason = SendReason::kFired};
}

std::optional<Decision> VideoScheduler::DuringVisit(const FrameState& now) const {
  const bool rested = Due(now.time, last_asked_, kShortestWait);
  if (first_empty_) {
    // Exact, unlike Due(): the two empty answers must span the whole gap.
    if (now.time - *first_empty_ >= vision::kVisitGap &&
        last_asked_ - *first_empty_ < vision::kVisitGap) {
      return Decision{.reason = SendReason::kEndCheck};
    }
    // The teacher failed on that frame, or was spared it.
    if (!now.awaiting_response && now.time - last_asked_ >= vision::kVisitGap) {
      return Decision{.reason = SendReason::kEndCheck};
    }
    // This long after the last sighting, whatever fires may be the next visit.
    if (now.time - last_occupied_ > vision::kVisitGap || unexplained_) return OnFiring(now);
    if (now.fired.any() && Due(now.time, last_asked_, recheck_)) {
      return Decision{.reason = SendReason::kRecheck};
    }
    return std::nullopt;
  }
  if (unexplained_ && rested) return Decision{.reason = SendReason::kFired};
  if (now.awaiting_response && recheck_ > Time{}) return std::nullopt;
  if (half_seen_ && looks_at_newcomer_ > 0) return Decision{.reason = SendReason::kRecheck};
  if (now.track_degraded &&
      Due(now.time, last_asked_, std::max(kShortestWait, recheck_ / kDecaysPerRecheck)))
    return Decision{.reason = SendReason::kRecheck};
  const bool gone_quiet = fired_when_asked_ && Due(now.time, last_fired_, kShortestWait);
  Time wait = recheck_;
  if (!strayed_ && !gone_quiet && !now.subject_moved && !now.subject_became_scenery &&
      recheck_ > Time{}) {
    wait = std::max(wait, std::min(last_occupied_ - last_moved_, kLongestRecheck));
  }
  if (Due(now.time, last_asked_, wait)) return Decision{.reason = SendReason::kRecheck};
  return std::nullopt;
}

// One who has not moved is in the background, where the gate cannot see it.
bool VideoScheduler::SitterDue(const FrameState& now) const {
  if (!sitter_since_) return false;
  const Time sat = last_asked_ - *sitter_since_;
  const Time patience =
      std::min(now.stationary_moved ? sat / 2 : kWaitPerSitting * sat, kLongestSitterWait);
  return Due(now.time, last_asked_, recheck_ > Time{} ? std::max(recheck_, patience) : Time{});
}

std::optional<Decision> VideoScheduler::InSecondPass(const FrameState& now) const {
  if (now.first_pass == FirstPassResult::kAnswered) return Decision{.reason = SendReason::kRepeat};
  if (now.first_pass == FirstPassResult::kInVisit) return std::nullopt;
  return OnGate(now);
}

std::optional<Decision> VideoScheduler::OnGate(const FrameState& now) const {
  if (const auto decision = in_visit_ ? DuringVisit(now) : OnFiring(now)) return decision;
  if (now.blob_due && Due(now.time, last_asked_, kShortestWait))
    return Decision{.reason = SendReason::kFired};
  const Time interval = std::max(kSparseInterval, in_visit_ ? recheck_ : Time{});
  if (now.fail_open == FailOpenReason::kNone || !Due(now.time, last_asked_, interval))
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
    opened_ = true;
    const bool every_frame = in_visit_ && recheck_ == Time{};
    if (!every_frame && !Due(now.time, last_asked_, kLearningInterval)) return std::nullopt;
    return Decision{.reason = SendReason::kLearning};
  }
  // Live, the two looks must be able to close a visit that ended during a break.
  const Time second_look = live_ ? vision::kVisitGap + frame_interval_ : kSecondOpeningLook;
  if (!opened_ && Due(now.time, *clip_start_, second_look)) {
    opened_ = true;
    return Decision{.reason = SendReason::kClipStart};
  }
  if (const auto decision = OnGate(now)) return decision;
  // One who stands from the start is in the background, where only the teacher can see them.
  if (unsure_of_sitter_ && last_asked_ - *clip_start_ < kArrivalLength &&
      Due(now.time, last_asked_, kSparseInterval))
    return Decision{.reason = SendReason::kClipStart};
  if (in_visit_) return std::nullopt;

  if (now.scenery_changed || SitterDue(now)) return Decision{.reason = SendReason::kScenery};

  const std::optional<double> probability = auditor_->DrawFrame(frame_interval_);
  if (!probability) return std::nullopt;
  return Decision{.reason = SendReason::kAudit, .probability = *probability};
}

std::optional<Decision> VideoScheduler::Decide(const FrameState& now) {
  Watch(now);
  const std::optional<Decision> decision = Choose(now);
  if (decision) {
    if (decision->reason == SendReason::kWeak) faint_debt_ += kFaintCost;
    looks_at_newcomer_ = decision->reason == SendReason::kFired && in_visit_
                             ? kLooksAtNewcomer
                             : std::max(0, looks_at_newcomer_ - 1);
    last_asked_ = now.time;
    frames_since_asked_ = 0;
    asked_about_ = now.fired;
    ground_covered_ = in_visit_ && !first_empty_ ? now.fired : ground_covered_ | now.fired;
    fired_when_asked_ = now.fired.any();
    fired_firmly_since_asked_ = strayed_ = false;
  }
  return decision;
}

void VideoScheduler::OnResponse(const ResponseSummary& response) {
  const auto& [time, changes, named_away] = response;
  const auto any = [&](auto test) { return std::ranges::any_of(changes.sightings, test); };
  if (any(&vision::Sighting::IsStationaryCandidate)) {
    sitter_since_ = sitter_since_.value_or(time);
  } else {
    sitter_since_.reset();
  }

  unsure_of_sitter_ = any([](const vision::Sighting& seen) {
    return seen.motion_state == vision::MotionState::kNeverMoved && !seen.confirmed &&
           seen.kind != vision::Kind::kVehicle;
  });
  half_seen_ = any([](const vision::Sighting& seen) {
    return seen.motion_state == vision::MotionState::kMoving && !seen.confirmed;
  });
  if (!half_seen_) looks_at_newcomer_ = 0;

  const bool active = any(&vision::Sighting::Active);
  if (active) faint_debt_ = {};
  if (any(&vision::Sighting::IsSubject)) {
    if (!in_visit_) last_moved_ = std::max(last_moved_, time);
    in_visit_ = true;
    last_occupied_ = time;
    first_empty_.reset();
    firing_since_.reset();
    empty_answers_ = 0;
    glimpsed_ = false;
    return;
  }
  if (firing_since_ && !active) ++empty_answers_;
  if (firing_since_ && active) glimpsed_ = true;
  // The teacher overlooked nothing, so there is no use in asking again about every frame.
  if (firing_since_ && named_away) firing_since_ = std::min(*firing_since_, time - kPatience);
  // In hindsight what left was a subject, and its event needs closing like any other.
  if (!changes.departures.empty()) in_visit_ = true;
  if (!in_visit_) return;
  first_empty_ = first_empty_.value_or(time);
  if (time - *first_empty_ >= vision::kVisitGap) {
    in_visit_ = false;
    first_empty_.reset();
  }
}

bool VideoScheduler::WantsLastFrame(Time time) const {
  const bool subject_in_view = (in_visit_ && !first_empty_) || sitter_since_;
  return frames_since_asked_ > 0 &&
         (subject_in_view ? time - last_asked_ >= recheck_ / 2 : fired_firmly_since_asked_);
}

}  // namespace eyelid::pipeline
