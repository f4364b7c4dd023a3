#include "camera/baselines.h"

#include <algorithm>

namespace eyelid {
namespace {

bool AnyFound(const Hearing& hearing) {
  return std::ranges::count(hearing.changes.sightings, Verdict::kFound, &Finding::verdict) > 0;
}

class PeriodicPolicy : public Policy {
 public:
  explicit PeriodicPolicy(double share) : share_(share) {}

  std::optional<Decision> Decide(const Situation& /*now*/) override {
    owed_ += share_;
    if (owed_ < 1) return std::nullopt;
    owed_ -= 1;
    return Decision{.reason = Reason::kUngated};
  }

 private:
  double share_;
  double owed_ = 0.5;  // So that the calls come to the nearest whole number.
};

class FrigatePolicy : public Policy {
 public:
  explicit FrigatePolicy(Time after_find) : after_find_(after_find) {}

  void BeginClip() override { alert_until_ = {}; }
  std::optional<Decision> Decide(const Situation& now) override {
    if (now.fired.any()) return Decision{.reason = Reason::kFired};
    if (now.time < alert_until_) return Decision{.reason = Reason::kRecheck};
    return std::nullopt;
  }
  void Hear(const Hearing& hearing) override {
    if (AnyFound(hearing)) alert_until_ = hearing.time + after_find_;
  }

 private:
  Time after_find_;
  Time alert_until_{};
};

class PhasedPolicy : public Policy {
 public:
  explicit PhasedPolicy(PhaseOptions options)
      : options_(std::move(options)), wait_(options_.frames_at_minimum_rate) {}

  std::optional<Decision> Decide(const Situation& now) override {
    if (EndedPhase()) {
      stretch_ = (stretch_ + 1) % options_.plan.size();
      frames_in_phase_ = 0;
    }
    ++frames_in_phase_;
    ++frames_unsent_;
    Decision decision{.reason = Reason::kRecheck};
    if (options_.plan[stretch_].phase == Phase::kTraining || now.doubt != Doubt::kNone) {
      decision.reason = Reason::kLearning;
    } else if (now.fired.any()) {
      decision.reason = Reason::kFired;
    } else if (frames_unsent_ < wait_) {
      return std::nullopt;
    }
    frames_unsent_ = 0;
    return decision;
  }

  void Hear(const Hearing& hearing) override {
    if (!options_.lazy_deactivation) return;
    wait_ = AnyFound(hearing) ? 1 : std::min(2 * wait_, options_.frames_at_minimum_rate);
  }

  [[nodiscard]] std::optional<Phase> EndedPhase() const override {
    const PhaseOptions::Stretch& stretch = options_.plan[stretch_];
    return frames_in_phase_ == stretch.frames ? std::optional(stretch.phase) : std::nullopt;
  }

 private:
  PhaseOptions options_;
  size_t stretch_ = 0;
  int64_t frames_in_phase_ = 0;
  int64_t frames_unsent_ = 0;
  int64_t wait_;  // In frames, between rejected ones that are sent.
};

}  // namespace

std::unique_ptr<Policy> MakePeriodicPolicy(double share) {
  return std::make_unique<PeriodicPolicy>(share);
}

std::unique_ptr<Policy> MakeFrigatePolicy(Time after_find) {
  return std::make_unique<FrigatePolicy>(after_find);
}

std::unique_ptr<Policy> MakePhasedPolicy(const PhaseOptions& options) {
  return std::make_unique<PhasedPolicy>(options);
}

}  // namespace eyelid
