#pragma once

#include "lab/gate/gate_study.h"

namespace eyelid::lab {

struct TrackStudyOptions {
  // Optional folders of real data, in the formats that samples.h describes.
  std::filesystem::path lamps;
  std::filesystem::path objects;
  // The row rate of the pictures in `lamps`. The default is the Luxapose camera's.
  double row_rate = 47'540;
  std::vector<std::string> only;
  double effort = 1;  // Multiplies the number of pictures, frames and runs.
};

// Returns the names that TrackStudyOptions::only may hold.
const std::vector<std::string>& TrackExperiments();

// Reruns the published evaluation of discovery and tracking, with Eyelid's own methods added.
Study StudyTracking(const TrackStudyOptions& options, const ProgressLog& log_progress);

}  // namespace eyelid::lab
