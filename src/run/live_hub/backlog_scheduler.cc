#include "run/live_hub/backlog_scheduler.h"

#include <algorithm>

#include "pipeline/camera/offline_scheduler.h"
#include "vision/gate/blobs.h"
#include "vision/track/correlation.h"
#include "vision/types/zones.h"

namespace eyelid::run {
namespace {

// No more than a clip's tail, since an event may end this much too early.
constexpr Time kWidestSpacing = kClipMargin;
constexpr int kLagPerSpacing = 2;
constexpr Time kSameSight = 900ms;  // Just short of the usual recheck.

bool IsUnguided(pipeline::FailOpenReason fail_open) {
  return fail_open == pipeline::FailOpenReason::kUntrained ||
         fail_open == pipeline::FailOpenReason::kDamaged;
}

// Whether a gate, or the want of one, was the reason.
bool IsByGate(pipeline::SendReason reason) {
  return reason == pipeline::SendReason::kFired || reason == pipeline::SendReason::kWeak ||
         reason == pipeline::SendReason::kRecheck || reason == pipeline::SendReason::kLearning;
}

// Whether a blob or a speck was the reason, which no gate may overrule.
bool IsDespiteGate(const pipeline::DetectRequest& request) {
  return request.grounds.reason == pipeline::SendReason::kFired &&
         request.grounds.fail_open == pipeline::FailOpenReason::kNone && request.view->fired.none();
}

// The camera counts any frame that it sends as its look at the blobs in it.
bool HoldsBlob(const pipeline::DetectRequest& request, const vision::CellMask& zone_mask) {
  return vision::CellsNearZones(vision::BlobCells(*request.view), zone_mask).any();
}

}  // namespace

void BacklogScheduler::SetGate(std::optional<pipeline::Gate> gate) {
  gate_ = std::move(gate);
  network_.reset();
}

std::optional<float> BacklogScheduler::Rescore(pipeline::DetectRequest& request) {
  if (!gate_ || gate_->use_quarters || std::ranges::none_of(gate_->views, [&](const Image& known) {
        return vision::SamePlace(request.view->background, known);
      })) {
    return std::nullopt;
  }
  if (!network_) network_.emplace(gate_->weights);
  const vision::CellScores logits = network_->Score(*request.view);
  const auto view = std::make_shared<vision::View>(*request.view);
  view->fired = vision::FiredCells(logits, gate_->weak_threshold);
  request.view = view;
  request.grounds.fail_open = gate_->fail_open;
  return vision::MaxScore(logits, ~vision::CellMask());
}

BacklogScheduler::Action BacklogScheduler::JudgeLate(pipeline::DetectRequest& request,
                                                     const Context& now) {
  const pipeline::SendReason reason = request.grounds.reason;
  // Without answers, a camera cannot know that there was no visit to close.
  if (reason == pipeline::SendReason::kEndCheck && !now.in_visit && !now.unsettled &&
      request.grounds.fail_open == pipeline::FailOpenReason::kNone && request.view->fired.none()) {
    return Action::kSkip;
  }
  if (!IsByGate(reason) || IsDespiteGate(request)) return Action::kDetect;
  const std::optional<float> score = now.older_gate ? Rescore(request) : std::nullopt;
  const pipeline::FailOpenReason fail_open = request.grounds.fail_open;
  if (IsUnguided(fail_open)) return Action::kDetect;

  const Time time = request.view->time;
  const vision::CellMask fired = vision::CellsNearZones(request.view->fired, now.zone_mask);
  const bool crowded =
      std::chrono::abs(time - last_taught_) < std::min(now.lag / kLagPerSpacing, kWidestSpacing);
  const Action spaced = crowded ? Action::kDrop : Action::kDetect;
  if (!now.in_visit) {
    if (score && fired.none() && HoldsBlob(request, now.zone_mask)) return Action::kDetect;
    if (score && fired.none() && fail_open == pipeline::FailOpenReason::kNone) return Action::kSkip;
    const bool weak = score ? fired.none() || *score <= gate_.value().threshold
                            : reason == pipeline::SendReason::kLearning && fired.none();
    return weak ? spaced : Action::kDetect;
  }
  // Answers that may end a visit, or find a newcomer, are never dropped.
  const bool follows = now.next != nullptr && IsByGate(now.next->grounds.reason) &&
                       now.next->time - time <= kWidestSpacing;
  const bool same_subjects = (reason == pipeline::SendReason::kRecheck && !score) ||
                             vision::ConnectedTo(fired, now.subjects) == fired;
  return follows && fired.any() && now.subjects.any() && same_subjects ? spaced : Action::kDetect;
}

// A camera asks about each of a newcomer's first frames, until it hears that one has been found.
bool BacklogScheduler::IsAnswered(const pipeline::DetectRequest& request,
                                  const Context& now) const {
  const vision::CellMask fired = vision::CellsNearZones(request.view->fired, now.zone_mask);
  return request.grounds.reason == pipeline::SendReason::kFired &&
         request.grounds.fail_open == pipeline::FailOpenReason::kNone && now.in_visit &&
         now.next != nullptr && fired.any() && vision::ConnectedTo(fired, now.subjects) == fired &&
         std::chrono::abs(request.view->time - last_taught_) < kSameSight;
}

BacklogScheduler::Action BacklogScheduler::Decide(pipeline::DetectRequest& request,
                                                  const Context& now) {
  const Action fate = now.lag < pipeline::kOverdue ? Action::kDetect : JudgeLate(request, now);
  return fate == Action::kDetect && IsAnswered(request, now) ? Action::kSkip : fate;
}

}  // namespace eyelid::run
