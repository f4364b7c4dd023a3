#pragma once

#include <map>
#include <span>

#include "lab/wake/policies.h"

namespace eyelid::lab {

// A policy's score over one trial or several. A camera counts as on only while it can see.
struct WakeScore {
  int64_t frames = 0;
  int64_t right = 0;  // The frames in which it was on with a subject to detect, or off with none.
  int64_t detections = 0;
  int64_t caught = 0;
  int64_t visits = 0;  // The visits that lasted 2 s or more.
  int64_t visits_caught = 0;
  int64_t wakes = 0;
  Time length{};
  double energy_j = 0;
  double wrong_energy_j = 0;

  WakeScore& operator+=(const WakeScore& other);
  [[nodiscard]] double Accuracy() const;
  [[nodiscard]] double Recall() const;
  [[nodiscard]] double VisitRecall() const;
  [[nodiscard]] double RelativeEnergy() const;  // The energy relative to always being on.
  [[nodiscard]] double ConfusionEnergy() const { return wrong_energy_j / energy_j; }
  [[nodiscard]] double WakesPerMinute() const;
};

WakeScore ScoreTrial(const WakeTrial& trial, WakePolicy& policy);

// One policy's scores, trial by trial.
struct WakeScores {
  std::vector<WakeScore> runs;

  [[nodiscard]] WakeScore Pooled() const;
  // Returns the measure of each run in ascending order, without NaNs.
  [[nodiscard]] std::vector<double> Each(double (WakeScore::*measure)() const) const;
  [[nodiscard]] double Mean(double (WakeScore::*measure)() const) const;
};

// Scores each policy on the trials draw(0) to draw(count - 1). The result is keyed by policy name.
std::map<std::string, WakeScores> ComparePolicies(std::span<const NamedPolicy> policies,
                                                  size_t count,
                                                  const std::function<WakeTrial(size_t)>& draw);

}  // namespace eyelid::lab
