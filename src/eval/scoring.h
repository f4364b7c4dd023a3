#pragma once

#include <span>
#include <vector>

#include "events/observation.h"

namespace eyelid {

struct VisitScore {
  int visits = 0;
  int caught = 0;
  Time worst_delay{};  // From a caught visit's first frame to the first of them that was asked
                       // about.
};

// The times of the occupied frames of each visit: three or more, with no gap over two seconds. A
// frame is occupied if the teacher is sure of something wanted in it, or, when `moving_only`, of
// something that is not scenery. `reference` is the log of a scan with the gate off.
std::vector<std::vector<Time>> FindVisits(std::span<const Observation> reference, bool moving_only);

// A visit is caught if the teacher was shown one of its occupied frames.
VisitScore ScoreVisits(const std::vector<std::vector<Time>>& visits,
                       std::span<const Observation> log);

// The chance that a positive outscores a negative, with ties counting half.
double AreaUnderCurve(std::span<const float> positives, std::span<const float> negatives);

}  // namespace eyelid
