#pragma once

#include <optional>

#include "pipeline/camera/auditor.h"
#include "pipeline/camera/scheduler.h"

namespace eyelid::pipeline {

// An answer this late cannot guide the next question.
inline constexpr Time kOverdue = 2500ms;

// The rules for when to ask while answers are overdue. Without knowing what is in view, it sends
// enough for the hub to find each visit later, and to tell it from the next.
class OfflineScheduler {
 public:
  // It takes over from a policy that last asked at this time. `auditor` must outlive it.
  OfflineScheduler(Time last_asked, Auditor& auditor);

  // `lag` is the age of the oldest question that has no answer.
  std::optional<Decision> Decide(const FrameState& now, Time lag);

 private:
  void Watch(const FrameState& now);
  std::optional<Decision> Choose(const FrameState& now, Time lag);
  [[nodiscard]] std::optional<Decision> OnFiring(const FrameState& now) const;

  Auditor* auditor_;
  Time last_asked_;
  Time last_fired_;
  Time last_arrival_;  // When firing began, or began in a new place.
  Time last_faint_look_{};
  vision::CellMask fired_;  // At `last_fired_`.
  bool fired_since_asked_ = false;
  int closings_owed_ = 2;  // A visit may be going on as it takes over.
};

}  // namespace eyelid::pipeline
