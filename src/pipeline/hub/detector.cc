#include "pipeline/hub/detector.h"

#include "pipeline/hub/crop_detection.h"

namespace eyelid::pipeline {

Detector::Result Detector::Detect(const DetectRequest& request,
                                  std::optional<std::vector<vision::Detection>> known) const {
  const vision::TeacherInput input{.picture = request.picture.get(),
                                   .source = request.source,
                                   .frame_number = request.frame_number,
                                   .time = request.view->time};
  Result result;
  for (const vision::Detection& detection : known ? std::move(*known) : teacher_->Detect(input))
    result.findings.push_back(zone_filter_.Apply(wanted_->Apply(detection)));

  if (request.static_change && teacher_->uses_pixels() &&
      IsUnexplained(*request.static_change, result.findings)) {
    for (const vision::Finding& finding :
         DetectInCrop(*teacher_, *wanted_, input, *request.static_change))
      result.findings.push_back(zone_filter_.Apply(finding));
    result.cropped = true;
  }
  return result;
}

}  // namespace eyelid::pipeline
