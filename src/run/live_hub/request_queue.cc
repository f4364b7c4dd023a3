#include "run/live_hub/request_queue.h"

#include <algorithm>

namespace eyelid::run {
namespace {

// A new arrival goes before a recheck, unless the recheck has waited this much longer.
constexpr Time kMaxDelay = 10s;
// The queue has room for a camera's in-flight requests from both before and after a restart.
constexpr size_t kMaxWaiting = 2 * kMaxInFlight;
// Most failures are transient, and are not worth a test.
constexpr int kFailuresBeforeTest = 2;
// The last three failures each follow a test that the teacher passed, which is hardly chance.
constexpr int kMaxFailures = kFailuresBeforeTest + 3;
constexpr Time kPauseInOutage = 1s;

Time AllowedDelay(pipeline::SendReason reason) {
  if (reason == pipeline::SendReason::kFired) return {};
  const bool routine = reason == pipeline::SendReason::kRecheck ||
                       reason == pipeline::SendReason::kAudit ||
                       reason == pipeline::SendReason::kLearning;
  return routine ? kMaxDelay : kMaxDelay / 2;
}

}  // namespace

RequestQueue::AddResult RequestQueue::Add(PackedRequest request, Time now) {
  if (request.boot == done_.boot && request.sequence < done_.next)
    return AddResult::kAnsweredBefore;
  const int64_t next = request.boot == received_.boot ? received_.next : 0;
  if (request.sequence < next || request.after >= next || queue_.size() >= kMaxWaiting)
    return AddResult::kIgnored;
  received_ = {.boot = request.boot, .next = request.sequence + 1};
  queue_.push_back({.request = std::move(request), .received = now});
  return AddResult::kQueued;
}

void RequestQueue::Pop(std::optional<Time> turn) {
  done_ = {.boot = queue_.front().request.boot, .next = queue_.front().request.sequence + 1};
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
  Time delay = kMaxDelay;
  // An arrival lends its urgency to the requests that must go before it.
  for (const Waiting& waiting : queue_)
    delay = std::min(delay, AllowedDelay(waiting.request.send_decision.reason));
  return (since > now ? Time{} : since) + delay;  // The clock may have been set back.
}

Time RequestQueue::Lag(Time now) const {
  if (queue_.empty()) return {};
  const Waiting& first = queue_.front();
  return std::max(Time{}, first.request.sent - first.request.time + now - first.received);
}

}  // namespace eyelid::run
