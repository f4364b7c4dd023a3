#pragma once

#include "storage/events/results.h"

namespace eyelid::output {

// What a scan missed, estimated from its own audits alone. Pasted subjects play no part, and nor do
// a gate's scores on the subjects that it chose to send.
struct MissEstimate {
  pipeline::AuditCounts audit;
  int64_t found = 0;  // The number of visits, or of pictures with a subject.
  // The number missed, in the same units as `found`. Missed visits are assumed to be as long as the
  // median visit found.
  double estimate = 0;
  double upper_bound = 0;  // The most that were missed, at 95% confidence.

  [[nodiscard]] double RecallLowerBound() const;
  [[nodiscard]] bool Verifies(double recall) const;
};
MissEstimate EstimateMisses(const storage::ScanResults& results, vision::Medium medium);

// What skipping pictures would have done, in a scan that skipped none.
struct SkippingEstimate {
  int64_t calls_saved = 0;
  int64_t pictures_lost = 0;
};
SkippingEstimate EstimateSkipping(const storage::ScanResults& results);

}  // namespace eyelid::output
