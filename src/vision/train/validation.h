#pragma once

#include <span>
#include <vector>

#include "base/random.h"
#include "vision/gate/network.h"
#include "vision/train/example.h"

namespace eyelid::vision {

struct WeightedScore {
  float score = 0;
  float weight = 1;
  int group = 0;
};

// How a gate scores examples that it was not trained on.
struct Validation {
  std::vector<WeightedScore> pasted;
  std::vector<WeightedScore> real;  // Each visit's best frame in its first second, or each picture.
  std::vector<WeightedScore> empty;
  // The hard negative cells in which the gate misses pasted subjects too. It is set only for video.
  CellMask blind_cells;
};

// Validates each gate, on the same freshly pasted subjects and on the held-out examples.
std::vector<Validation> ValidateGates(std::span<Network> gates, std::span<const Example> examples,
                                      Medium medium, Random& random);
// Brings `real` and `empty` up to date.
void ValidateOnHeldOut(Network& gate, std::span<const Example> examples, Medium medium,
                       Validation& validation);

// The highest threshold that at least this share of the scores exceed, by weight. It is infinite if
// there are no scores.
float ThresholdFor(std::span<const WeightedScore> scores, double share);
// The share of the scores that exceed the threshold, by weight. It is 1 if there are no scores.
double ShareOver(std::span<const WeightedScore> scores, float threshold);
// The chance that a positive outscores a negative, with ties counting half.
double AreaUnderCurve(std::span<const WeightedScore> positives,
                      std::span<const WeightedScore> negatives);

}  // namespace eyelid::vision
