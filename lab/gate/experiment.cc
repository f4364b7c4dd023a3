#include "lab/gate/experiment.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace eyelid::lab {
namespace {

double ValueIn(const Measurements& draw, const std::string& name, int index) {
  const std::vector<double>& values = draw.at(name);
  return values.at(index < 0 ? values.size() + index : index);
}

}  // namespace

Plot::Point ExperimentResults::At(const std::string& name, int index) const {
  Plot::Point point{.low = HUGE_VAL, .high = -HUGE_VAL};
  for (const Measurements& draw : draws_) {
    const double value = ValueIn(draw, name, index);
    point.y += value / static_cast<double>(draws_.size());
    point.low = std::min(point.low, value);
    point.high = std::max(point.high, value);
  }
  return point;
}

Cell ExperimentResults::Shown(const std::string& name, int index, int decimals) const {
  const Plot::Point point = At(name, index);
  const bool varies = point.high > point.low;
  return {point.y, decimals,
          varies ? fmt::format(" ({0:.{2}f} to {1:.{2}f})", point.low, point.high, decimals) : ""};
}

Plot::Series ExperimentResults::Curve(const std::string& name,
                                      const std::vector<double>& xs) const {
  Plot::Series series{.name = name};
  for (int i = 0; i < std::ssize(draws_[0].at(name)); ++i) {
    series.points.emplace_back(At(name, i)).x = xs.empty() ? i + 1 : xs.at(i);
  }
  return series;
}

bool ExperimentResults::AlwaysAbove(const std::string& name, int index, const std::string& other,
                                    int other_index) const {
  return std::ranges::all_of(draws_, [&](const Measurements& draw) {
    return ValueIn(draw, name, index) > ValueIn(draw, other, other_index);
  });
}

std::string Trend(std::string_view published, bool appeared) {
  return fmt::format("Published: {}. That {}.", published,
                     appeared ? "appeared here" : "did not appear here");
}

}  // namespace eyelid::lab
