#pragma once

#include <map>
#include <string>
#include <vector>

#include "lab/gate/paper_study.h"
#include "lab/gate/photo_set.h"

namespace eyelid::lab {

// One random division of the photos.
struct DataSplit {
  PhotoSet& set;
  const PaperStudyOptions& options;
  uint64_t seed = 0;
  Photos training;  // In runs.
  Photos test;

  [[nodiscard]] int Steps(int usual) const {
    return std::max(1, static_cast<int>(usual * options.effort));
  }
};

// What one draw measured: lists of numbers, by name.
using Measurements = std::map<std::string, std::vector<double>>;

// The readings of all draws.
class ExperimentResults {
 public:
  explicit ExperimentResults(std::vector<Measurements> draws) : draws_(std::move(draws)) {}

  // The mean and range. A negative index counts from the end.
  [[nodiscard]] Plot::Point At(const std::string& name, int index = -1) const;
  [[nodiscard]] double Mean(const std::string& name, int index = -1) const {
    return At(name, index).y;
  }
  [[nodiscard]] Cell Shown(const std::string& name, int index = -1, int decimals = 3) const;
  // Against `xs`, or else against 1, 2, 3 and so on.
  [[nodiscard]] Plot::Series Curve(const std::string& name,
                                   const std::vector<double>& xs = {}) const;
  // Whether one is above the other in every draw.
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

// Sets a published claim beside whether it held.
std::string Trend(std::string_view published, bool appeared);

std::vector<Experiment> PhaseExperiments();
std::vector<Experiment> NetworkExperiments();

}  // namespace eyelid::lab
