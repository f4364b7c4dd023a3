#pragma once

#include "lab/gate/gate_study.h"

namespace eyelid::lab {

struct TrackStudyOptions {
  // Real data, if there is any: see samples.h.
  std::filesystem::path lamps;
  std::filesystem::path objects;
  double row_rate = 47'540;  // Of those pictures of lamps. This is the Luxapose camera's.
  std::vector<std::string> only;
  double effort = 1;  // Multiplies the number of pictures, frames and runs.
};

// The values of `only`.
const std::vector<std::string>& TrackExperiments();

// The published evaluation of discovery and tracking, with Eyelid's own methods beside the others.
Study StudyTracking(const TrackStudyOptions& options, const ProgressLog& narrate);

}  // namespace eyelid::lab
