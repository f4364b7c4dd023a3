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
  double owed_ = 0.5;  // Starting at a half rounds the number of calls to the nearest whole.
};

class FrigateScheduler : public pipeline::Scheduler {
 public:
  explicit FrigateScheduler(Time after_detection) : after_detection_(after_detection) {}

  void BeginClip() override { alert_until_ = {}; }
  std::optional<pipeline::Decision> Decide(const pipeline::FrameState& now) override {
    if (now.fired.any()) return pipeline::Decision{.reason = pipeline::SendReason::kFired};
    if (now.time < alert_until_)
      return pipeline::Decision{.reason = pipeline::SendReason::kRecheck};
    return std::nullopt;
  }
  void OnResponse(const pipeline::ResponseSummary& response) override {
    if (response.AnyFound()) alert_until_ = response.time + after_detection_;
  }

 private:
  Time after_detection_;
  Time alert_until_{};
};

}  // namespace

std::unique_ptr<pipeline::Scheduler> MakePeriodicScheduler(double share) {
  return std::make_unique<PeriodicScheduler>(share);
}

std::unique_ptr<pipeline::Scheduler> MakeFrigateScheduler(Time after_detection) {
  return std::make_unique<FrigateScheduler>(after_detection);
}

}  // namespace eyelid::lab
