#pragma once

#include "storage/scans/results.h"

namespace eyelid::output {

// What a scan's own audits show about what it missed. Pasted subjects play no part, and nor does
// what a gate scored on the subjects that it chose to send.
struct MissEstimate {
  pipeline::AuditCounts audit;
  int64_t found = 0;  // Visits, or pictures with a subject.
  // In the same units. Visits are taken to be as long as the median one found.
  double estimate = 0;
  double upper_bound = 0;  // At 95% confidence.

  [[nodiscard]] double LeastRecall() const;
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
