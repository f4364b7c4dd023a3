#include "lab/gate/baselines.h"

namespace eyelid::lab {
namespace {

class PeriodicScheduler : public pipeline::Scheduler {
 public:
  explicit PeriodicScheduler(double share) : share_(share) {}

  std::optional<pipeline::Decision> Decide(const pipeline::FrameState& /*now*/) override {
    owed_ += share_;
    if (owed_ < 1) return std::nullopt;
    owed_ -= 1;
    return pipeline::Decision{.reason = pipeline::SendReason::kUngated};
  }

 private:
  double share_;
  double owed_ = 0.5;  // So that the calls come to the nearest whole number.
};

class FrigateScheduler : public pipeline::Scheduler {
 public:
  explicit FrigateScheduler(Time after_find) : after_find_(after_find) {}

  void BeginClip() override { alert_until_ = {}; }
  std::optional<pipeline::Decision> Decide(const pipeline::FrameState& now) override {
    if (now.fired.any()) return pipeline::Decision{.reason = pipeline::SendReason::kFired};
    if (now.time < alert_until_)
      return pipeline::Decision{.reason = pipeline::SendReason::kRecheck};
    return std::nullopt;
  }
  void OnResponse(const pipeline::ResponseSummary& response) override {
    if (response.AnyFound()) alert_until_ = response.time + after_find_;
  }

 private:
  Time after_find_;
  Time alert_until_{};
};

}  // namespace

std::unique_ptr<pipeline::Scheduler> MakePeriodicScheduler(double share) {
  return std::make_unique<PeriodicScheduler>(share);
}

std::unique_ptr<pipeline::Scheduler> MakeFrigateScheduler(Time after_find) {
  return std::make_unique<FrigateScheduler>(after_find);
}

}  // namespace eyelid::lab
