#include "pipeline/camera/offline_scheduler.h"

#include <algorithm>

namespace eyelid::pipeline {
namespace {

constexpr Time kArrivalInterval = 400ms;
constexpr Time kFiringInterval = 1s;
// The interval between requests is the time for which the same thing has been firing, divided by
// this.
constexpr int kFiringPerWait = 10;
constexpr Time kMaxFiringInterval = 4s;
constexpr Time kQuietBeforeEndCheck = 600ms;
constexpr Time kWeakInterval = 10s;
// Frames for learning thin out as the lag grows, so that they never crowd a visit out of the spool.
constexpr int kLagPerLearningWait = 5;

// For most fail-open reasons the gate cannot be trusted, and `weak` stands for any change, so it
// counts as firing. A gate with low recall is still a better guide than change, and its recall may
// stay low for good.
bool Fires(const FrameState& now) {
  const bool trusted =
      now.fail_open == FailOpenReason::kNone || now.fail_open == FailOpenReason::kLowRecall;
  return now.fired.any() && !(now.weak && trusted);
}

}  // namespace

OfflineScheduler::OfflineScheduler(Time last_request, Auditor& auditor)
    : auditor_(&auditor),
      last_request_(last_request),
      last_fired_(last_request),
      last_arrival_(last_request) {}

void OfflineScheduler::UpdateFiring(const FrameState& now) {
  if (!Fires(now)) return;
  if (now.time - last_fired_ > vision::kVisitGap) fired_.reset();
  // Firing that touches nothing that fired just before is a new arrival.
  if (vision::ConnectedTo(now.fired, fired_) != now.fired) last_arrival_ = now.time;
  fired_ = now.fired;
  last_fired_ = now.time;
  fired_since_request_ = true;
}

std::optional<Decision> OfflineScheduler::OnFiring(const FrameState& now) const {
  const Time age = now.time - last_arrival_;
  Time wait = std::clamp(age / kFiringPerWait, kFiringInterval, kMaxFiringInterval);
  if (age <= kArrivalLength && !now.FiredEverywhere()) wait = kArrivalInterval;
  if (now.fail_open != FailOpenReason::kNone) wait = kFiringInterval;
  if (now.time - last_request_ + now.interval / 2 < wait) return std::nullopt;
  // Amid constant change, the frame with the most change is as good a guess as any.
  return Decision{.reason = age <= kArrivalLength ? SendReason::kFired : SendReason::kRecheck,
                  .best_frame = true};
}

std::optional<Decision> OfflineScheduler::Choose(const FrameState& now, Time lag) {
  if (now.must_send) return Decision{.reason = SendReason::kUngated};
  if (fired_since_request_) return OnFiring(now);
  if (now.blob_due) return Decision{.reason = SendReason::kFired};
  const Time waited = now.time - last_request_;
  if (!absence_.visit_over()) {
    const bool due = absence_.since()
                         ? absence_.WouldEndVisit(now.time)
                         : std::min(waited, now.time - last_fired_) >= kQuietBeforeEndCheck;
    return due ? std::optional(Decision{.reason = SendReason::kEndCheck}) : std::nullopt;
  }
  if (now.fail_open != FailOpenReason::kNone) {
    const Time wait = now.fired.any() ? kFiringInterval
                                      : std::clamp(lag / kLagPerLearningWait, kFiringInterval,
                                                   kMeanAuditInterval);
    return waited >= wait ? std::optional(Decision{.reason = SendReason::kLearning}) : std::nullopt;
  }
  if (now.weak && now.time - last_weak_request_ >= kWeakInterval) {
    last_weak_request_ = now.time;
    return Decision{.reason = SendReason::kWeak};
  }
  if (now.scenery_changed) return Decision{.reason = SendReason::kScenery};
  const std::optional<double> probability = auditor_->DrawFrame(now.interval);
  if (!probability) return std::nullopt;
  return Decision{.reason = SendReason::kAudit, .probability = *probability};
}

std::optional<Decision> OfflineScheduler::Decide(const FrameState& now, Time lag) {
  UpdateFiring(now);
  const std::optional<Decision> decision = Choose(now, lag);
  if (!decision) return decision;
  if (decision->reason == SendReason::kEndCheck) {
    absence_.Update(now.time, false);
  } else if (fired_since_request_ || decision->reason == SendReason::kWeak ||
             decision->reason == SendReason::kFired) {
    absence_.Update(now.time, true);
  }
  last_request_ = now.time;
  fired_since_request_ = false;
  return decision;
}

}  // namespace eyelid::pipeline
