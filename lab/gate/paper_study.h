#pragma once

#include <filesystem>

#include "lab/gate/gate_study.h"

namespace eyelid::lab {

// The published method has no energy model. Ours charges every frame for its capture and the gate,
// and each frame that is sent for its bytes and the teacher.
struct EnergyRates {
  double capture_j = 0.005;
  double core_w = 5;
  double link_j_per_mb = 1;
  double teacher_cpu_s = 0.9;
};

struct PaperStudyOptions {
  std::filesystem::path folder;
  std::vector<std::string> only;  // Names from PaperExperiments(), or empty to run them all.
  int draws = 3;
  double effort = 1;  // Multiplies the length of all training.
  uint64_t seed = 0;
  EnergyRates rates;
};

std::vector<std::string> PaperExperiments();

// Reruns the experiments of the published method, on the product's own camera, hub and learner.
Study StudyPaper(const PaperStudyOptions& options, const ProgressLog& log_progress);

}  // namespace eyelid::lab
