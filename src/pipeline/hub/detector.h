#pragma once

#include <optional>
#include <vector>

#include "pipeline/events/subject.h"
#include "pipeline/messages/messages.h"
#include "vision/detect/teacher.h"
#include "vision/types/labels.h"
#include "vision/types/zones.h"

namespace eyelid::pipeline {

// Runs the teacher on one camera's requests, and judges its boxes by what the user is looking for.
// It has no state, so a copy can do this slow step on any thread.
class Detector {
 public:
  struct Result {
    std::vector<vision::Finding> findings;
    bool cropped = false;  // True if the teacher was called a second time, on a crop.
  };

  // The teacher and `wanted` must outlive the detector.
  Detector(vision::Teacher& teacher, const vision::LabelFilter& wanted,
           vision::ZoneFilter zone_filter = {})
      : teacher_(&teacher), wanted_(&wanted), zone_filter_(std::move(zone_filter)) {}

  // `known` is the teacher's answer for the whole frame, if it has been asked already. Throws
  // std::exception if the teacher fails.
  [[nodiscard]] Result Detect(
      const DetectRequest& request,
      std::optional<std::vector<vision::Detection>> known = std::nullopt) const;

  [[nodiscard]] const vision::ZoneFilter& zone_filter() const { return zone_filter_; }
  [[nodiscard]] Names names() const { return {wanted_->labels(), zone_filter_.zones()}; }

 private:
  vision::Teacher* teacher_;
  const vision::LabelFilter* wanted_;
  vision::ZoneFilter zone_filter_;
};

}  // namespace eyelid::pipeline
