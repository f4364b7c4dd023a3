#pragma once

#include <optional>

#include "pipeline/camera/auditor.h"
#include "pipeline/camera/camera_options.h"
#include "pipeline/camera/scheduler.h"

namespace eyelid::pipeline {

// Eyelid's rules for when to ask about video. docs/gate.md explains them.
class VideoScheduler : public Scheduler {
 public:
  // `auditor` must outlive this.
  VideoScheduler(const CameraOptions& options, Auditor& auditor);

  void BeginClip() override;
  std::optional<Decision> Decide(const FrameState& now) override;
  void OnResponse(const ResponseSummary& response) override;
  [[nodiscard]] bool WantsLastFrame(Time time) const override;

 private:
  VideoScheduler(Time recheck, bool learned, bool live, Auditor* auditor);

  void ForgetFiring();
  void Watch(const FrameState& now);
  std::optional<Decision> Choose(const FrameState& now);
  [[nodiscard]] std::optional<Decision> InSecondPass(const FrameState& now) const;
  [[nodiscard]] std::optional<Decision> OnGate(const FrameState& now) const;
  [[nodiscard]] std::optional<Decision> DuringVisit(const FrameState& now) const;
  [[nodiscard]] std::optional<Decision> OnFiring(const FrameState& now) const;
  [[nodiscard]] bool SitterDue(const FrameState& now) const;
  [[nodiscard]] bool Due(Time now, Time since, Time interval) const;

  Time recheck_;
  bool learned_;  // The gate fires on subjects, and not on all the motion around them.
  bool live_;
  Auditor* auditor_;

  Time frame_interval_{};  // The latest.
  std::optional<Time> clip_start_;
  bool opened_ = false;
  bool unsure_of_sitter_ = false;  // In the last answer.
  Time last_asked_{};
  int64_t frames_since_asked_ = 0;

  bool fired_when_asked_ = false;
  bool fired_firmly_since_asked_ = false;

  vision::CellMask asked_about_;  // The cells that fired at the last question, followed since.
  bool unexplained_ = false;
  bool strayed_ = false;       // Since the last question the gate has fired away from the subjects.
  int64_t frames_firing_ = 0;  // In a row.
  Time last_fired_{};
  Time last_fired_firmly_{};
  std::optional<Time> firing_since_;  // With no subject found.
  int empty_answers_ = 0;
  bool glimpsed_ = false;            // Since then the teacher has been unsure of something.
  vision::CellMask ground_covered_;  // All that has fired at a question since then.
  // Each fruitless question about faint firing adds to it, and time pays it off.
  Time faint_debt_{};

  bool in_visit_ = false;
  Time last_occupied_{};
  Time last_moved_{};
  bool half_seen_ = false;     // The last answer was unsure of something that moves.
  int looks_at_newcomer_ = 0;  // That are left, if that is what the gate fired on.
  std::optional<Time> first_empty_;
  std::optional<Time> sitter_since_;  // A person or animal is in view that has not moved yet.
};

}  // namespace eyelid::pipeline
