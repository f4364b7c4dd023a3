#include "pipeline/camera/offline_scheduler.h"

#include <algorithm>

namespace eyelid::pipeline {
namespace {

constexpr Time kArrivalInterval = 400ms;
constexpr Time kFiringInterval = 1s;
// The interval grows by this share of the time for which the same thing has been firing.
constexpr int kFiringPerWait = 10;
constexpr Time kLongestFiringInterval = 4s;
constexpr Time kQuietBeforeClosing = 600ms;
constexpr Time kFaintInterval = 10s;
// Frames for learning thin out as the lag grows, so that they never crowd a visit from the spool.
constexpr int kLagPerLearningWait = 5;
constexpr int kClosings = 2;

// Under most doubts the gate cannot be heeded, and "faint" stands for any change. One that only
// falls short is still the better judge, and it may do so for good.
bool Fires(const FrameState& now) {
  const bool heeded =
      now.fail_open == FailOpenReason::kNone || now.fail_open == FailOpenReason::kLowRecall;
  return now.fired.any() && !(now.weak && heeded);
}

}  // namespace

OfflineScheduler::OfflineScheduler(Time last_asked, Auditor& auditor)
    : auditor_(&auditor),
      last_asked_(last_asked),
      last_fired_(last_asked),
      last_arrival_(last_asked) {}

void OfflineScheduler::Watch(const FrameState& now) {
  if (!Fires(now)) return;
  if (now.time - last_fired_ > vision::kVisitGap) fired_.reset();
  // What touches nothing that fired just before is a newcomer.
  if (vision::ConnectedTo(now.fired, fired_) != now.fired) last_arrival_ = now.time;
  fired_ = now.fired;
  last_fired_ = now.time;
  fired_since_asked_ = true;
}

std::optional<Decision> OfflineScheduler::OnFiring(const FrameState& now) const {
  const Time age = now.time - last_arrival_;
  Time wait = std::clamp(age / kFiringPerWait, kFiringInterval, kLongestFiringInterval);
  if (age <= kArrivalLength && !now.FiredEverywhere()) wait = kArrivalInterval;
  if (now.fail_open != FailOpenReason::kNone) wait = kFiringInterval;
  if (now.time - last_asked_ + now.interval / 2 < wait) return std::nullopt;
  // Amid constant change, the frame with the most of it is as good a guess as any.
  return Decision{.reason = age <= kArrivalLength ? SendReason::kFired : SendReason::kRecheck,
                  .best_frame = true};
}

std::optional<Decision> OfflineScheduler::Choose(const FrameState& now, Time lag) {
  if (now.must_send) return Decision{.reason = SendReason::kUngated};
  if (fired_since_asked_) return OnFiring(now);
  if (now.blob_due) return Decision{.reason = SendReason::kFired};
  const Time waited = now.time - last_asked_;
  if (closings_owed_ > 0) {
    const bool due = closings_owed_ == kClosings
                         ? std::min(waited, now.time - last_fired_) >= kQuietBeforeClosing
                         : waited >= vision::kVisitGap;
    return due ? std::optional(Decision{.reason = SendReason::kEndCheck}) : std::nullopt;
  }
  if (now.fail_open != FailOpenReason::kNone) {
    const Time wait = now.fired.any() ? kFiringInterval
                                      : std::clamp(lag / kLagPerLearningWait, kFiringInterval,
                                                   kMeanAuditInterval);
    return waited >= wait ? std::optional(Decision{.reason = SendReason::kLearning}) : std::nullopt;
  }
  if (now.weak && now.time - last_faint_look_ >= kFaintInterval) {
    last_faint_look_ = now.time;
    return Decision{.reason = SendReason::kWeak};
  }
  if (now.scenery_changed) return Decision{.reason = SendReason::kScenery};
  const std::optional<double> probability = auditor_->DrawFrame(now.interval);
  if (!probability) return std::nullopt;
  return Decision{.reason = SendReason::kAudit, .probability = *probability};
}

std::optional<Decision> OfflineScheduler::Decide(const FrameState& now, Time lag) {
  Watch(now);
  const std::optional<Decision> decision = Choose(now, lag);
  if (!decision) return decision;
  if (decision->reason == SendReason::kEndCheck) {
    --closings_owed_;
  } else if (fired_since_asked_ || decision->reason == SendReason::kWeak ||
             decision->reason == SendReason::kFired) {
    closings_owed_ = kClosings;
  }
  last_asked_ = now.time;
  fired_since_asked_ = false;
  return decision;
}

}  // namespace eyelid::pipeline
