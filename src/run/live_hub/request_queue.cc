#include "run/live_hub/request_queue.h"

#include <algorithm>

namespace eyelid::run {
namespace {

// An arrival goes before a recheck, unless that has waited this much longer.
constexpr Time kLongestPatience = 10s;
// A window each from a camera before and after it restarts.
constexpr size_t kMaxWaiting = 2 * kMaxInFlight;
// Most failures pass at once, and are not worth a test.
constexpr int kFailuresBeforeTest = 2;
// Three of these come straight after a test that the teacher passed, which is hardly chance.
constexpr int kMaxFailures = kFailuresBeforeTest + 3;
constexpr Time kPauseInOutage = 1s;

Time Patience(pipeline::SendReason reason) {
  if (reason == pipeline::SendReason::kFired) return {};
  const bool routine = reason == pipeline::SendReason::kRecheck ||
                       reason == pipeline::SendReason::kAudit ||
                       reason == pipeline::SendReason::kLearning;
  return routine ? kLongestPatience : kLongestPatience / 2;
}

}  // namespace

RequestQueue::AddResult RequestQueue::Add(PackedRequest parcel, Time now) {
  if (parcel.boot == done_.boot && parcel.sequence < done_.next) return AddResult::kAnsweredBefore;
  const int64_t next = parcel.boot == received_.boot ? received_.next : 0;
  if (parcel.sequence < next || parcel.after >= next || queue_.size() >= kMaxWaiting)
    return AddResult::kIgnored;
  received_ = {.boot = parcel.boot, .next = parcel.sequence + 1};
  queue_.push_back({.parcel = std::move(parcel), .received = now});
  return AddResult::kQueued;
}

void RequestQueue::Pop(std::optional<Time> turn) {
  done_ = {.boot = queue_.front().parcel.boot, .next = queue_.front().parcel.sequence + 1};
  queue_.pop_front();
  last_turn_ = turn.value_or(last_turn_);
}

bool RequestQueue::NeedsTeacherTest() const {
  return queue_.front().failures >= kFailuresBeforeTest;
}

bool RequestQueue::OnTeacherFailure(std::optional<bool> teacher_passed, Time now) {
  Waiting& first = queue_.front();
  last_turn_ = now;
  if (teacher_passed.value_or(true)) return ++first.failures >= kMaxFailures;
  first.outage_at = now;
  return false;
}

bool RequestQueue::Ready(Time now) const {
  if (queue_.empty()) return false;
  const std::optional<Time> outage_at = queue_.front().outage_at;
  return !outage_at || std::chrono::abs(now - *outage_at) >= kPauseInOutage;
}

Time RequestQueue::DueAt(Time now) const {
  const Time since = std::max(last_turn_, queue_.front().received);
  Time patience = kLongestPatience;
  // An arrival lends its urgency to the questions that must go before it.
  for (const Waiting& waiting : queue_)
    patience = std::min(patience, Patience(waiting.parcel.grounds.reason));
  return (since > now ? Time{} : since) + patience;  // The clock may have been set back.
}

Time RequestQueue::Lag(Time now) const {
  if (queue_.empty()) return {};
  const Waiting& first = queue_.front();
  return std::max(Time{}, first.parcel.sent - first.parcel.time + now - first.received);
}

}  // namespace eyelid::run
