#pragma once

#include <cstdint>
#include <span>

#include "events/observation.h"

namespace eyelid {

// Random checks on the frames that the gate skipped outside visits.
struct Audit {
  int64_t skipped = 0;  // The frames that could have been drawn.
  int64_t checked = 0;
  int64_t occupied = 0;
  double probability = 1;  // The least with which a checked frame was drawn.

  // Counts the audits in a log.
  void Add(std::span<const Observation> log);

  // An upper bound, at 95% confidence, on the share of skipped frames that held a subject which
  // the teacher would have found. It is 1 when the checks are too few to say anything.
  [[nodiscard]] double MissedShareBound() const;
};

}  // namespace eyelid
