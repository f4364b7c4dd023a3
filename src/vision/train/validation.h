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
  // Of video: the places in which it was taught to stay quiet, and overlooks pasted subjects too.
  CellMask blind_cells;
};

// Each gate is shown the same freshly pasted subjects.
std::vector<Validation> ValidateGates(std::span<Network> gates, std::span<const Example> examples,
                                      Medium medium, Random& random);
// Brings `real` and `empty` up to date.
void ValidateOnHeldOut(Network& gate, std::span<const Example> examples, Medium medium,
                       Validation& validation);

// The highest threshold that at least this share, by weight, score over. Infinite if there are
// none.
float ThresholdFor(std::span<const WeightedScore> scores, double share);
// By weight. It is 1 if there are none.
double ShareOver(std::span<const WeightedScore> scores, float threshold);
// The chance that a positive outscores a negative, with ties counting half.
double AreaUnderCurve(std::span<const WeightedScore> positives,
                      std::span<const WeightedScore> negatives);

}  // namespace eyelid::vision
