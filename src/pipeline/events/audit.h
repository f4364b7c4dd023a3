#pragma once

#include <cstdint>

#include "base/time.h"

namespace eyelid::pipeline {

// The share of skipped pictures that are audited. Few cameras take enough pictures for a lower rate
// to show anything.
inline constexpr double kPictureAuditShare = 1.0 / 12;

// Random checks on what a gate skipped: frames outside visits, or pictures.
struct AuditCounts {
  int64_t skipped = 0;  // The number of frames or pictures that could have been drawn.
  Time skipped_time{};
  int64_t checked = 0;
  int64_t occupied = 0;
  // The checks and finds that there would have been, had the rate never been raised.
  double base_rate_checks = 0;
  double base_rate_finds = 0;

  AuditCounts& operator+=(const AuditCounts& other);

  // The share of what was skipped that held a subject which the teacher would have found.
  [[nodiscard]] double MissedShare() const;
  // The upper bound on MissedShare() at 95% confidence, which holds however the gate and the rate
  // adapt and whenever it is read. It is 1 when the checks are too few to say anything.
  [[nodiscard]] double MissedShareBound() const;
};

// How many real examples, none of them missed, show this recall at 95% confidence: 149 for 0.98.
int64_t ExamplesToProveRecall(double recall);

}  // namespace eyelid::pipeline
