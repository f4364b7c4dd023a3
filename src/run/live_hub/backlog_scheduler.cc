#include "run/live_hub/backlog_scheduler.h"

#include <algorithm>

#include "pipeline/camera/offline_scheduler.h"
#include "pipeline/events/event.h"
#include "vision/gate/blobs.h"
#include "vision/track/correlation.h"
#include "vision/types/zones.h"

namespace eyelid::run {
namespace {

// The spacing must not exceed a clip's tail, since an event may end this much too early.
constexpr Time kMaxSpacing = pipeline::kLiveClipMargin;
constexpr int kLagPerSpacing = 2;
constexpr Time kRedundantWithin = 900ms;  // This is just short of the usual recheck interval.

bool LacksGate(pipeline::FailOpenReason fail_open) {
  return fail_open == pipeline::FailOpenReason::kUntrained ||
         fail_open == pipeline::FailOpenReason::kDamaged;
}

// Returns whether the frame was sent because of a gate, or the lack of one.
bool IsSentByGate(pipeline::SendReason reason) {
  return reason == pipeline::SendReason::kFired || reason == pipeline::SendReason::kWeak ||
         reason == pipeline::SendReason::kRecheck || reason == pipeline::SendReason::kLearning;
}

// Returns whether the frame was sent because of a blob, large or small, which no gate may overrule.
bool IsSentForBlob(const pipeline::DetectRequest& request) {
  return request.send_decision.reason == pipeline::SendReason::kFired &&
         request.send_decision.fail_open == pipeline::FailOpenReason::kNone &&
         request.view->fired.none();
}

// The camera treats the blobs in any frame that it sends as checked, so such a frame must reach the
// teacher.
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
  request.send_decision.fail_open = gate_->fail_open;
  return vision::MaxScore(logits, ~vision::CellMask());
}

BacklogScheduler::Action BacklogScheduler::DecideLate(pipeline::DetectRequest& request,
                                                      const Context& context) {
  const pipeline::SendReason reason = request.send_decision.reason;
  // Without responses, the camera could not know that there was no visit to close.
  if (reason == pipeline::SendReason::kEndCheck && !context.in_visit && !context.unsettled &&
      request.send_decision.fail_open == pipeline::FailOpenReason::kNone &&
      request.view->fired.none()) {
    return Action::kSkip;
  }
  if (!IsSentByGate(reason) || IsSentForBlob(request)) return Action::kDetect;
  const std::optional<float> score = context.older_gate ? Rescore(request) : std::nullopt;
  const pipeline::FailOpenReason fail_open = request.send_decision.fail_open;
  if (LacksGate(fail_open)) return Action::kDetect;

  const Time time = request.view->time;
  const vision::CellMask fired = vision::CellsNearZones(request.view->fired, context.zone_mask);
  const bool crowded =
      std::chrono::abs(time - last_answered_) < std::min(context.lag / kLagPerSpacing, kMaxSpacing);
  const Action spaced = crowded ? Action::kDrop : Action::kDetect;
  if (!context.in_visit) {
    if (score && fired.none() && HoldsBlob(request, context.zone_mask)) return Action::kDetect;
    if (score && fired.none() && fail_open == pipeline::FailOpenReason::kNone) return Action::kSkip;
    const bool weak = score ? fired.none() || *score <= gate_.value().threshold
                            : reason == pipeline::SendReason::kLearning && fired.none();
    return weak ? spaced : Action::kDetect;
  }
  // Requests that may end a visit, or find a new subject, are never dropped.
  const bool has_close_successor = context.next != nullptr &&
                                   IsSentByGate(context.next->send_decision.reason) &&
                                   context.next->time - time <= kMaxSpacing;
  const bool same_subjects = (reason == pipeline::SendReason::kRecheck && !score) ||
                             vision::ConnectedTo(fired, context.subjects) == fired;
  return has_close_successor && fired.any() && context.subjects.any() && same_subjects
             ? spaced
             : Action::kDetect;
}

// A camera sends each of a new subject's first frames until a response confirms the subject, so the
// later ones are redundant.
bool BacklogScheduler::IsRedundant(const pipeline::DetectRequest& request,
                                   const Context& context) const {
  const vision::CellMask fired = vision::CellsNearZones(request.view->fired, context.zone_mask);
  return request.send_decision.reason == pipeline::SendReason::kFired &&
         request.send_decision.fail_open == pipeline::FailOpenReason::kNone && context.in_visit &&
         context.next != nullptr && fired.any() &&
         vision::ConnectedTo(fired, context.subjects) == fired &&
         std::chrono::abs(request.view->time - last_answered_) < kRedundantWithin;
}

BacklogScheduler::Action BacklogScheduler::Decide(pipeline::DetectRequest& request,
                                                  const Context& context) {
  const Action action =
      context.lag < pipeline::kOverdue ? Action::kDetect : DecideLate(request, context);
  return action == Action::kDetect && IsRedundant(request, context) ? Action::kSkip : action;
}

}  // namespace eyelid::run
