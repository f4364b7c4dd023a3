#pragma once

#include "lab/gate/study.h"
#include "lab/wake/radio_site.h"
#include "lab/wake/wake_score.h"

namespace eyelid::lab {

struct WakeStudyOptions {
  std::filesystem::path site;
  size_t runs = 250;
  uint64_t seed = 0;
  double latency_s = 0;
};

// Returns the published world and then harder ones, each with its name.
std::vector<std::pair<std::string, World>> SimulatedCases();
std::map<std::string, WakeScores> Simulate(const World& world,
                                           std::span<const NamedPolicy> policies,
                                           const WakeStudyOptions& options);
std::map<std::string, WakeScores> Replay(const RadioSite& site,
                                         std::span<const NamedPolicy> policies,
                                         const WakeStudyOptions& options);

Study StudySimulation(const WakeStudyOptions& options,
                      const std::function<void(const std::string&)>& log_progress);
Study StudyReplay(const RadioSite& site, const WakeStudyOptions& options);

}  // namespace eyelid::lab
