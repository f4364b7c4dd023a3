#pragma once

#include <optional>

#include "pipeline/camera/auditor.h"
#include "pipeline/camera/scheduler.h"

namespace eyelid::pipeline {

// A response this late cannot guide the next request.
inline constexpr Time kOverdue = 2500ms;

// Decides which frames to send while responses are overdue. Without knowing what is in view, it
// sends enough for the hub to find each visit later, and to tell it from the next.
class OfflineScheduler {
 public:
  // Takes over from a scheduler whose last request was at this time. `auditor` must outlive this.
  OfflineScheduler(Time last_request, Auditor& auditor);

  // `lag` is the age of the oldest request that has no response.
  std::optional<Decision> Decide(const FrameState& now, Time lag);

 private:
  void UpdateFiring(const FrameState& now);
  std::optional<Decision> Choose(const FrameState& now, Time lag);
  [[nodiscard]] std::optional<Decision> OnFiring(const FrameState& now) const;

  Auditor* auditor_;
  Time last_request_;
  Time last_fired_;
  Time last_arrival_;  // The time when firing began, or began in a new place.
  Time last_weak_request_{};
  vision::CellMask fired_;  // The cells that fired at `last_fired_`.
  bool fired_since_request_ = false;
  // Without responses, this assumes that what fires is a subject and that end checks find nothing.
  // A visit may be in progress when this scheduler takes over.
  vision::AbsenceTimer absence_;
};

}  // namespace eyelid::pipeline
