#include "live/triage.h"

#include <algorithm>

#include "camera/stopgap.h"
#include "core/zones.h"
#include "gate/blobs.h"
#include "track/resemblance.h"

namespace eyelid {
namespace {

// No more than a clip's tail, since an event may end this much too early.
constexpr Time kWidestSpacing = kClipMargin;
constexpr int kLagPerSpacing = 2;
constexpr Time kSameSight = 900ms;  // Just short of the usual recheck.

bool IsUnguided(Doubt doubt) { return doubt == Doubt::kUntrained || doubt == Doubt::kDamaged; }

// Whether a gate, or the want of one, was the reason.
bool IsByGate(Reason reason) {
  return reason == Reason::kFired || reason == Reason::kFaint || reason == Reason::kRecheck ||
         reason == Reason::kLearning;
}

// Whether a blob or a speck was the reason, which no gate may overrule.
bool IsDespiteGate(const Question& question) {
  return question.grounds.reason == Reason::kFired && question.grounds.doubt == Doubt::kNone &&
         question.view->fired.none();
}

// The camera counts any frame that it sends as its look at the blobs in it.
bool HoldsBlob(const Question& question, const Cells& footholds) {
  return WithinReach(BlobCells(*question.view), footholds).any();
}

}  // namespace

void Triage::SetGate(std::optional<Gate> gate) {
  gate_ = std::move(gate);
  network_.reset();
}

std::optional<float> Triage::Rescore(Question& question) {
  if (!gate_ || gate_->fine || std::ranges::none_of(gate_->views, [&](const Image& known) {
        return SamePlace(question.view->background, known);
      })) {
    return std::nullopt;
  }
  if (!network_) network_.emplace(gate_->weights);
  const CellScores logits = network_->Score(*question.view);
  const auto view = std::make_shared<View>(*question.view);
  view->fired = Fired(logits, gate_->faint_threshold);
  question.view = view;
  question.grounds.doubt = gate_->doubt;
  return Highest(logits, ~Cells());
}

Triage::Fate Triage::JudgeLate(Question& question, const Circumstances& now) {
  const Reason reason = question.grounds.reason;
  // Without answers, a camera cannot know that there was no visit to close.
  if (reason == Reason::kClosing && !now.in_visit && !now.unsettled &&
      question.grounds.doubt == Doubt::kNone && question.view->fired.none()) {
    return Fate::kSkip;
  }
  if (!IsByGate(reason) || IsDespiteGate(question)) return Fate::kTeach;
  const std::optional<float> score = now.older_gate ? Rescore(question) : std::nullopt;
  const Doubt doubt = question.grounds.doubt;
  if (IsUnguided(doubt)) return Fate::kTeach;

  const Time time = question.view->time;
  const Cells fired = WithinReach(question.view->fired, now.footholds);
  const bool crowded =
      std::chrono::abs(time - last_taught_) < std::min(now.lag / kLagPerSpacing, kWidestSpacing);
  const Fate spaced = crowded ? Fate::kDrop : Fate::kTeach;
  if (!now.in_visit) {
    if (score && fired.none() && HoldsBlob(question, now.footholds)) return Fate::kTeach;
    if (score && fired.none() && doubt == Doubt::kNone) return Fate::kSkip;
    const bool weak = score ? fired.none() || *score <= gate_.value().threshold
                            : reason == Reason::kLearning && fired.none();
    return weak ? spaced : Fate::kTeach;
  }
  // Answers that may end a visit, or find a newcomer, are never dropped.
  const bool follows = now.next != nullptr && IsByGate(now.next->grounds.reason) &&
                       now.next->time - time <= kWidestSpacing;
  const bool same_subjects =
      (reason == Reason::kRecheck && !score) || Touching(fired, now.subjects) == fired;
  return follows && fired.any() && now.subjects.any() && same_subjects ? spaced : Fate::kTeach;
}

// A camera asks about each of a newcomer's first frames, until it hears that one has been found.
bool Triage::IsAnswered(const Question& question, const Circumstances& now) const {
  const Cells fired = WithinReach(question.view->fired, now.footholds);
  return question.grounds.reason == Reason::kFired && question.grounds.doubt == Doubt::kNone &&
         now.in_visit && now.next != nullptr && fired.any() &&
         Touching(fired, now.subjects) == fired &&
         std::chrono::abs(question.view->time - last_taught_) < kSameSight;
}

Triage::Fate Triage::Judge(Question& question, const Circumstances& now) {
  const Fate fate = now.lag < kOverdue ? Fate::kTeach : JudgeLate(question, now);
  return fate == Fate::kTeach && IsAnswered(question, now) ? Fate::kSkip : fate;
}

}  // namespace eyelid
