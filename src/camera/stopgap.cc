#include "camera/stopgap.h"

#include <algorithm>

namespace eyelid {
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
bool Fires(const Situation& now) {
  const bool heeded = now.doubt == Doubt::kNone || now.doubt == Doubt::kFallsShort;
  return now.fired.any() && !(now.faint && heeded);
}

}  // namespace

Stopgap::Stopgap(Time last_asked, Auditor& auditor)
    : auditor_(&auditor),
      last_asked_(last_asked),
      last_fired_(last_asked),
      last_arrival_(last_asked) {}

void Stopgap::Watch(const Situation& now) {
  if (!Fires(now)) return;
  if (now.time - last_fired_ > kVisitGap) fired_.reset();
  // What touches nothing that fired just before is a newcomer.
  if (Touching(now.fired, fired_) != now.fired) last_arrival_ = now.time;
  fired_ = now.fired;
  last_fired_ = now.time;
  fired_since_asked_ = true;
}

std::optional<Decision> Stopgap::OnFiring(const Situation& now) const {
  const Time age = now.time - last_arrival_;
  Time wait = std::clamp(age / kFiringPerWait, kFiringInterval, kLongestFiringInterval);
  if (age <= kArrivalLength && !now.Floodlit()) wait = kArrivalInterval;
  if (now.doubt != Doubt::kNone) wait = kFiringInterval;
  if (now.time - last_asked_ + now.interval / 2 < wait) return std::nullopt;
  // Amid constant change, the frame with the most of it is as good a guess as any.
  return Decision{.reason = age <= kArrivalLength ? Reason::kFired : Reason::kRecheck,
                  .best_frame = true};
}

std::optional<Decision> Stopgap::Choose(const Situation& now, Time lag) {
  if (now.must_send) return Decision{.reason = Reason::kUngated};
  if (fired_since_asked_) return OnFiring(now);
  if (now.blob_due) return Decision{.reason = Reason::kFired};
  const Time waited = now.time - last_asked_;
  if (closings_owed_ > 0) {
    const bool due = closings_owed_ == kClosings
                         ? std::min(waited, now.time - last_fired_) >= kQuietBeforeClosing
                         : waited >= kVisitGap;
    return due ? std::optional(Decision{.reason = Reason::kClosing}) : std::nullopt;
  }
  if (now.doubt != Doubt::kNone) {
    const Time wait = now.fired.any() ? kFiringInterval
                                      : std::clamp(lag / kLagPerLearningWait, kFiringInterval,
                                                   kMeanAuditInterval);
    return waited >= wait ? std::optional(Decision{.reason = Reason::kLearning}) : std::nullopt;
  }
  if (now.faint && now.time - last_faint_look_ >= kFaintInterval) {
    last_faint_look_ = now.time;
    return Decision{.reason = Reason::kFaint};
  }
  if (now.scenery_disturbed) return Decision{.reason = Reason::kScenery};
  const std::optional<double> probability = auditor_->DrawFrame(now.interval);
  if (!probability) return std::nullopt;
  return Decision{.reason = Reason::kAudit, .probability = *probability};
}

std::optional<Decision> Stopgap::Decide(const Situation& now, Time lag) {
  Watch(now);
  const std::optional<Decision> decision = Choose(now, lag);
  if (!decision) return decision;
  if (decision->reason == Reason::kClosing) {
    --closings_owed_;
  } else if (fired_since_asked_ || decision->reason == Reason::kFaint ||
             decision->reason == Reason::kFired) {
    closings_owed_ = kClosings;
  }
  last_asked_ = now.time;
  fired_since_asked_ = false;
  return decision;
}

}  // namespace eyelid
