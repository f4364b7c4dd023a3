#pragma once

#include <map>
#include <string>
#include <vector>

#include "lab/gate/paper_study.h"
#include "lab/gate/photo_set.h"

namespace eyelid::lab {

// One draw: a random division of the photos into training and test sets.
struct DataSplit {
  PhotoSet& set;
  const PaperStudyOptions& options;
  uint64_t seed = 0;
  Photos training;  // The training photos, ordered by InRuns().
  Photos test;

  [[nodiscard]] int Steps(int default_steps) const {
    return std::max(1, static_cast<int>(default_steps * options.effort));
  }
};

// The results of one draw, as lists of numbers by name.
using Measurements = std::map<std::string, std::vector<double>>;

// The measurements of all draws.
class ExperimentResults {
 public:
  explicit ExperimentResults(std::vector<Measurements> draws) : draws_(std::move(draws)) {}

  // Returns a value's mean and range over the draws. A negative index counts from the end.
  [[nodiscard]] Plot::Point At(const std::string& name, int index = -1) const;
  [[nodiscard]] double Mean(const std::string& name, int index = -1) const {
    return At(name, index).y;
  }
  [[nodiscard]] Cell Shown(const std::string& name, int index = -1, int decimals = 3) const;
  // Returns the named list as a series against `xs`, or against 1, 2, 3 and so on if `xs` is empty.
  [[nodiscard]] Plot::Series Curve(const std::string& name,
                                   const std::vector<double>& xs = {}) const;
  // Returns whether the first value is above the other in every draw.
  [[nodiscard]] bool AlwaysAbove(const std::string& name, int index, const std::string& other,
                                 int other_index) const;

 private:
  std::vector<Measurements> draws_;
};

struct Experiment {
  const char* name;
  Measurements (*run)(const DataSplit&);
  std::vector<Section> (*describe)(const ExperimentResults&, const PaperStudyOptions&);
};

// Returns a sentence that states a published claim and whether it held here.
std::string Trend(std::string_view published, bool appeared);

std::vector<Experiment> PhaseExperiments();
std::vector<Experiment> NetworkExperiments();

}  // namespace eyelid::lab
