#include "live/backlog.h"

#include <algorithm>

namespace eyelid {
namespace {

constexpr Time kLongestWaitForTurn = 10s;
// A window each from a camera before and after it restarts.
constexpr size_t kMostWaiting = 2 * kWindow;

int Patience(Reason reason) {
  if (reason == Reason::kFired) return 0;
  return reason == Reason::kRecheck || reason == Reason::kAudit || reason == Reason::kLearning ? 2
                                                                                               : 1;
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

Backlog::Claim Backlog::ClaimAt(Time now) const {
  const Time since = std::max(last_turn_, queue_.front().received);
  int patience = std::chrono::abs(now - since) >= kLongestWaitForTurn ? 0 : INT32_MAX;
  // An arrival lends its urgency to the questions that must go before it.
  for (const Waiting& waiting : queue_)
    patience = std::min(patience, Patience(waiting.parcel.grounds.reason));
  return {patience, since};
}

Time Backlog::Lag(Time now) const {
  if (queue_.empty()) return {};
  const Waiting& first = queue_.front();
  return std::max(Time{}, first.parcel.sent - first.parcel.time + now - first.received);
}

}  // namespace eyelid
