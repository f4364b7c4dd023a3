#pragma once

#include <map>
#include <string>
#include <vector>

#include "eval/paper_study.h"
#include "eval/photo_set.h"

namespace eyelid {

// One random division of the photos.
struct Draw {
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
using Readings = std::map<std::string, std::vector<double>>;

// The readings of all draws.
class Findings {
 public:
  explicit Findings(std::vector<Readings> draws) : draws_(std::move(draws)) {}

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
  std::vector<Readings> draws_;
};

struct Experiment {
  const char* name;
  Readings (*run)(const Draw&);
  std::vector<Section> (*describe)(const Findings&, const PaperStudyOptions&);
};

// Sets a published claim beside whether it held.
std::string Trend(std::string_view published, bool appeared);

std::vector<Experiment> PhaseExperiments();
std::vector<Experiment> NetworkExperiments();

}  // namespace eyelid
