#pragma once

#include <span>
#include <vector>

namespace eyelid::lab {

// The published model of the probability of a detection, given signal strength. It is the mean of a
// zero-mean Gaussian process with a Matern kernel of order 3/2, fitted by marginal likelihood.
class GaussianProcess {
 public:
  struct Point {
    double rssi_dbm = 0;
    double seen = 0;
  };

  explicit GaussianProcess(std::span<const Point> points);

  // Returns the probability of a detection, clamped to between 0 and 1.
  [[nodiscard]] double Chance(double rssi_dbm) const;

 private:
  std::vector<double> table_;  // A lookup table, since every particle queries it in every slot.
};

}  // namespace eyelid::lab
