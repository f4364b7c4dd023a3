#include "pipeline/camera/picture_scheduler.h"

namespace eyelid::pipeline {
namespace {

// A second pass sends a smaller share, because the first has sent the likeliest pictures already.
constexpr float kSecondPassShare = 0.3F;

}  // namespace

std::optional<Decision> PictureScheduler::Decide(const FrameState& now) {
  if (now.beside_subject) return Decision{.reason = SendReason::kNeighbour};
  const bool second_pass = now.first_pass == FirstPassResult::kSkipped;
  const float share = second_pass ? kSecondPassShare * now.min_send_share : now.min_send_share;
  const bool passes = now.fired.any() || now.rank.value_or(0) < share;
  if (second_pass)
    return passes || now.fail_open == FailOpenReason::kLowRecall
               ? std::optional(Decision{.reason = SendReason::kSecondPass})
               : std::nullopt;
  if (now.fail_open != FailOpenReason::kNone) return Decision{.reason = SendReason::kLearning};
  if (passes) return Decision{.reason = SendReason::kFired};
  if (!may_skip_) return Decision{.reason = SendReason::kUnskipped};
  const std::optional<double> probability = auditor_.Draw(kPictureAuditShare);
  if (!probability) return std::nullopt;
  return Decision{.reason = SendReason::kAudit, .probability = *probability};
}

}  // namespace eyelid::pipeline
