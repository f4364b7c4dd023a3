#pragma once

#include "report/results.h"

namespace eyelid {

// What a scan's own audits show about what it missed. Pasted subjects play no part, and nor does
// what a gate scored on the subjects that it chose to send.
struct Misses {
  Audit audit;
  int64_t found = 0;  // Visits, or pictures with a subject.
  // In the same units. Visits are taken to be as long as the median one found.
  double estimate = 0;
  double most = 0;  // At 95% confidence.

  [[nodiscard]] double LeastRecall() const;
  [[nodiscard]] bool Verifies(double recall) const;
};
Misses MissesOf(const ScanResults& results, Medium medium);

// What skipping pictures would have done, in a scan that skipped none.
struct Forgone {
  int64_t calls_saved = 0;
  int64_t pictures_lost = 0;
};
Forgone ForgoneSkipping(const ScanResults& results);

}  // namespace eyelid
