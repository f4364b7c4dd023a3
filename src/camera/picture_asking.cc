#include "camera/picture_asking.h"

namespace eyelid {
namespace {

// The first pass has had the likeliest pictures, and a second only makes up for its faults.
constexpr float kSecondPassShare = 0.3F;

}  // namespace

std::optional<Decision> PictureAsking::Decide(const Situation& now) {
  if (now.beside_subject) return Decision{.reason = Reason::kNeighbour};
  const bool second_pass = now.earlier == Earlier::kSkipped;
  const float share = second_pass ? kSecondPassShare * now.least_share : now.least_share;
  const bool passes = now.fired.any() || now.rank.value_or(0) < share;
  if (second_pass)
    return passes || now.doubt == Doubt::kFallsShort
               ? std::optional(Decision{.reason = Reason::kSecondPass})
               : std::nullopt;
  if (now.doubt != Doubt::kNone) return Decision{.reason = Reason::kLearning};
  if (passes) return Decision{.reason = Reason::kFired};
  if (!may_skip_) return Decision{.reason = Reason::kUnskipped};
  const std::optional<double> probability = auditor_.Draw(kPictureAuditShare);
  if (!probability) return std::nullopt;
  return Decision{.reason = Reason::kAudit, .probability = *probability};
}

}  // namespace eyelid
