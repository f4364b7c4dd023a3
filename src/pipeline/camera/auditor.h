#pragma once

#include <optional>

#include "base/random.h"
#include "pipeline/events/audit.h"

namespace eyelid::pipeline {

// The mean time between audits in video, counting only the time that the gate skips.
inline constexpr Time kMeanAuditInterval = 60s;

// Draws audits at random from the frames that a gate skips, and counts their results.
//
// The sampling is stratified: the skipped frames are cut into consecutive strata, and one frame is
// drawn from each. Every frame has the same chance as in independent draws, but no long period goes
// unchecked by bad luck.
class Auditor {
 public:
  // `random` must outlive the auditor. A `fixed_draw`, from 0 up to 1, replaces every random draw.
  explicit Auditor(Random& random, std::optional<double> fixed_draw = {});

  // Counts a skipped frame, which covers `duration` of video. If the frame is drawn for an audit,
  // returns the probability with which it was drawn.
  std::optional<double> Draw(double usual_probability, Time duration = {});
  // Calls Draw() for a frame of video, at the rate of one audit in kMeanAuditInterval.
  std::optional<double> DrawFrame(Time frame_interval);
  // Records the result of an audit. Finding a subject raises the audit rate for a while.
  void OnResponse(double probability, bool occupied);

  // Returns the counts since the last call, and resets them.
  AuditCounts Take();

 private:
  void BeginStratum();

  Random* random_;
  std::optional<double> fixed_draw_;
  AuditCounts counts_;
  double usual_probability_ = 1;
  double covered_ = 0;         // The share of the current stratum that has gone by.
  double audit_position_ = 0;  // Where in the current stratum the audit falls, from 0 up to 1.
  double rate_factor_ = 1;     // The current stratum's audit rate, as a multiple of the usual rate.
  int boosted_strata_left_ = 0;
};

}  // namespace eyelid::pipeline
