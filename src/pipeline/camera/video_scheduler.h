#pragma once

#include <optional>

#include "pipeline/camera/auditor.h"
#include "pipeline/camera/camera_options.h"
#include "pipeline/camera/scheduler.h"

namespace eyelid::pipeline {

// Decides which frames of video to send to the teacher. docs/gate.md explains the rules.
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

  void ResetFiring();
  void UpdateFiring(const FrameState& now);
  std::optional<Decision> Choose(const FrameState& now);
  [[nodiscard]] std::optional<Decision> InSecondPass(const FrameState& now) const;
  [[nodiscard]] std::optional<Decision> OnGate(const FrameState& now) const;
  [[nodiscard]] std::optional<Decision> DuringVisit(const FrameState& now) const;
  [[nodiscard]] std::optional<Decision> OnFiring(const FrameState& now) const;
  [[nodiscard]] bool StationaryDue(const FrameState& now) const;
  [[nodiscard]] bool Due(Time now, Time since, Time interval) const;

  Time recheck_;
  bool learned_;  // True if the gate fires on subjects, and not on all the motion around them.
  bool live_;
  Auditor* auditor_;

  Time frame_interval_{};  // The interval before the latest frame.
  std::optional<Time> clip_start_;
  bool start_checked_ = false;
  // True if the last response was unsure of a person or animal that has never moved.
  bool unsure_of_stationary_ = false;
  Time last_request_{};
  int64_t frames_since_request_ = 0;

  bool fired_at_request_ = false;
  bool fired_strongly_since_request_ = false;

  // The cells that fired at the last request, tracked since then.
  vision::CellMask requested_cells_;
  bool unexplained_ = false;
  // True if the gate has fired away from the subjects since the last request.
  bool fired_elsewhere_ = false;
  int64_t frames_firing_ = 0;  // The number of consecutive frames that have fired.
  Time last_fired_{};
  Time last_fired_strongly_{};
  // The start of the current period of firing, in which no subject has been found.
  std::optional<Time> firing_since_;
  int empty_responses_ = 0;
  // True if the teacher has been unsure of something since `firing_since_`.
  bool unsure_while_firing_ = false;
  // All the cells that have fired at a request since `firing_since_`.
  vision::CellMask covered_cells_;
  // A leaky bucket that limits requests about weak firing. Each such request adds to it, time
  // drains it, and a response with an active sighting empties it.
  Time weak_debt_{};

  bool in_visit_ = false;
  Time last_occupied_{};
  Time last_moved_{};
  bool tiny_subject_ = false;      // True if the last response had a subject smaller than a blob.
  bool unsure_of_moving_ = false;  // True if the last response was unsure of something that moves.
  // The immediate rechecks left after the gate fired during a visit, perhaps on a new arrival.
  int arrival_rechecks_left_ = 0;
  vision::AbsenceTimer absence_;
  // The time since which a person or animal that has not yet moved has been in view.
  std::optional<Time> stationary_since_;
};

}  // namespace eyelid::pipeline
