#pragma once

#include <algorithm>
#include <vector>

#include "pipeline/messages/messages.h"

namespace eyelid::pipeline {

// One entry of the hub's log: a frame that the teacher saw. Events follow from the log alone.
// NOLINTNEXTLINE(misc-multiple-inheritance): both are plain records.
struct Observation : vision::TrackChanges, SendDecision {
  Time time{};
  int64_t frame_number = 0;
  std::vector<vision::Finding> findings;  // Everything that the teacher found, wanted or not.

  [[nodiscard]] bool AnyFound() const {
    return std::ranges::find(findings, vision::Verdict::kFound, &vision::Finding::verdict) !=
           findings.end();
  }
  [[nodiscard]] bool IsMiss() const {
    return reason == SendReason::kAudit &&
           std::ranges::any_of(sightings, &vision::Sighting::ShouldPassGate);
  }
  [[nodiscard]] bool IsForegroundAt(const Box& box) const {
    return std::ranges::any_of(sightings, [&](const vision::Sighting& sighting) {
      return sighting.box == box && sighting.is_foreground;
    });
  }
  [[nodiscard]] bool AnySubject() const {
    return std::ranges::any_of(sightings, &vision::Sighting::IsSubject);
  }
};

}  // namespace eyelid::pipeline
