#pragma once

#include <functional>

#include "lab/gate/study.h"
#include "run/scan/scan.h"

namespace eyelid::lab {

using ProgressLog = std::function<void(const std::string& step)>;

struct GateStudyOptions {
  run::ScanOptions scan;
  int seeds = 1;  // The number of seeds, which count up from the scan's own.
  std::vector<double> recalls = {0.9, 0.95, 0.98};
  // The processor time assumed for a call to a recorded teacher. The default teacher takes about
  // this on one core.
  double teacher_cpu_s = 0.9;
};

// Runs Eyelid and every baseline on the same footage, each from a cold start. The teacher is asked
// about each analysed frame once, and all the trials share its responses.
Study StudyGates(const GateStudyOptions& options, const run::Inputs& inputs,
                 vision::Teacher& teacher, const ProgressLog& log_progress);

}  // namespace eyelid::lab
