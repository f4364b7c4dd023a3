#pragma once

#include "pipeline/camera/auditor.h"
#include "pipeline/camera/scheduler.h"

namespace eyelid::pipeline {

// Decides which pictures to send to the teacher. docs/pictures.md explains the rules.
class PictureScheduler : public Scheduler {
 public:
  // Unless `may_skip`, every picture is sent. `auditor` must outlive this.
  PictureScheduler(bool may_skip, Auditor& auditor) : may_skip_(may_skip), auditor_(auditor) {}

  std::optional<Decision> Decide(const FrameState& now) override;

 private:
  bool may_skip_;
  Auditor& auditor_;
};

}  // namespace eyelid::pipeline
