#pragma once

#include <algorithm>
#include <vector>

#include "link/messages.h"

namespace eyelid {

// One entry of the hub's log: a frame that the teacher saw. Events follow from the log alone.
// NOLINTNEXTLINE(misc-multiple-inheritance): both are plain records.
struct Observation : TrackChanges, Grounds {
  Time time{};
  int64_t frame_number = 0;
  std::vector<Finding> findings;  // All that the teacher saw, wanted or not.

  [[nodiscard]] bool AnyFound() const {
    return std::ranges::find(findings, Verdict::kFound, &Finding::verdict) != findings.end();
  }
  [[nodiscard]] bool IsMiss() const {
    return reason == Reason::kAudit && std::ranges::any_of(sightings, &Sighting::IsNews);
  }
  [[nodiscard]] bool AnySubject() const {
    return std::ranges::any_of(sightings, &Sighting::IsSubject);
  }
};

}  // namespace eyelid
