#include "live/backlog.h"

#include <algorithm>

namespace eyelid {
namespace {

// An arrival goes before a recheck, unless that has waited this much longer.
constexpr Time kLongestPatience = 10s;
// A window each from a camera before and after it restarts.
constexpr size_t kMostWaiting = 2 * kWindow;
// Most failures pass at once, and are not worth a test.
constexpr int kFailuresBeforeTest = 2;
// Three of these come straight after a test that the teacher passed, which is hardly chance.
constexpr int kMostFailures = kFailuresBeforeTest + 3;
constexpr Time kPauseInOutage = 1s;

Time Patience(Reason reason) {
  if (reason == Reason::kFired) return {};
  const bool routine =
      reason == Reason::kRecheck || reason == Reason::kAudit || reason == Reason::kLearning;
  return routine ? kLongestPatience : kLongestPatience / 2;
}

}  // namespace

Backlog::Receipt Backlog::Add(Parcel parcel, Time now) {
  if (parcel.boot == done_.boot && parcel.sequence < done_.next) return Receipt::kAnsweredBefore;
  const int64_t next = parcel.boot == received_.boot ? received_.next : 0;
  if (parcel.sequence < next || parcel.after >= next || queue_.size() >= kMostWaiting)
    return Receipt::kIgnored;
  received_ = {.boot = parcel.boot, .next = parcel.sequence + 1};
  queue_.push_back({.parcel = std::move(parcel), .received = now});
  return Receipt::kQueued;
}

void Backlog::Finish(std::optional<Time> turn) {
  done_ = {.boot = queue_.front().parcel.boot, .next = queue_.front().parcel.sequence + 1};
  queue_.pop_front();
  last_turn_ = turn.value_or(last_turn_);
}

bool Backlog::NeedsTeacherTest() const { return queue_.front().failures >= kFailuresBeforeTest; }

bool Backlog::NoteFailure(std::optional<bool> teacher_passed, Time now) {
  Waiting& first = queue_.front();
  last_turn_ = now;
  if (teacher_passed.value_or(true)) return ++first.failures >= kMostFailures;
  first.outage_at = now;
  return false;
}

bool Backlog::Ready(Time now) const {
  if (queue_.empty()) return false;
  const std::optional<Time> outage_at = queue_.front().outage_at;
  return !outage_at || std::chrono::abs(now - *outage_at) >= kPauseInOutage;
}

Time Backlog::DueAt(Time now) const {
  const Time since = std::max(last_turn_, queue_.front().received);
  Time patience = kLongestPatience;
  // An arrival lends its urgency to the questions that must go before it.
  for (const Waiting& waiting : queue_)
    patience = std::min(patience, Patience(waiting.parcel.grounds.reason));
  return (since > now ? Time{} : since) + patience;  // The clock may have been set back.
}

Time Backlog::Lag(Time now) const {
  if (queue_.empty()) return {};
  const Waiting& first = queue_.front();
  return std::max(Time{}, first.parcel.sent - first.parcel.time + now - first.received);
}

}  // namespace eyelid
