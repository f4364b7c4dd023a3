#pragma once

#include <span>
#include <vector>

#include "core/random.h"
#include "gate/network.h"
#include "learn/example.h"

namespace eyelid {

struct Scored {
  float score = 0;
  float weight = 1;
  int group = 0;
};

// How a gate scores examples that it was not trained on.
struct Exam {
  std::vector<Scored> pasted;
  std::vector<Scored> real;  // Each visit's best frame in its first second, or each picture.
  std::vector<Scored> empty;
  // Of video: the places in which it was taught to stay quiet, and overlooks pasted subjects too.
  Cells blind;
};

// Each gate is shown the same freshly pasted subjects.
std::vector<Exam> Examine(std::span<Network> gates, std::span<const Example> examples,
                          Medium medium, Random& random);
// Brings `real` and `empty` up to date.
void ExamineHeldOut(Network& gate, std::span<const Example> examples, Medium medium, Exam& exam);

// The highest threshold that at least this share, by weight, score over. Infinite if there are
// none.
float ThresholdFor(std::span<const Scored> scores, double share);
// By weight. It is 1 if there are none.
double ShareOver(std::span<const Scored> scores, float threshold);
// The chance that a positive outscores a negative, with ties counting half.
double AreaUnderCurve(std::span<const Scored> positives, std::span<const Scored> negatives);

}  // namespace eyelid
