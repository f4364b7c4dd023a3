#pragma once

#include <optional>

#include "base/random.h"
#include "pipeline/events/audit.h"

namespace eyelid::pipeline {

// In video.
inline constexpr Time kMeanAuditInterval = 60s;

// Draws audits from what a gate skips, and keeps the tally.
//
// What is skipped is cut into stretches, and one place in each is drawn. Every frame has the same
// chance as if each were drawn by itself, but no long stretch goes unchecked by bad luck.
class Auditor {
 public:
  // `random` must outlive it. A `fixed_draw`, from 0 up to 1, takes the place of each random one.
  explicit Auditor(Random& random, std::optional<double> fixed_draw = {});

  // Takes a skipped frame. Returns the probability with which it was drawn, if it was.
  std::optional<double> Draw(double usual_probability, Time stands_for = {});
  // The same for a frame of video, at its usual rate.
  std::optional<double> DrawFrame(Time frame_interval);
  // Takes what the teacher made of a drawn frame. A find raises the rate for a while.
  void OnResponse(double probability, bool occupied);

  // The tally since it was last taken.
  AuditCounts Take();

 private:
  void BeginStretch();

  Random* random_;
  std::optional<double> fixed_draw_;
  AuditCounts audit_;
  double usual_probability_ = 1;
  double covered_ = 0;  // The share of the stretch that has gone by.
  double mark_ = 0;     // Where in it the audit falls.
  double pace_ = 1;     // Of this stretch, against the usual.
  int hurried_stretches_left_ = 0;
};

}  // namespace eyelid::pipeline
