#pragma once

#include <span>
#include <vector>

namespace eyelid::lab {

// The published curve from signal strength to the chance of a detection: the mean of a zero-mean
// Gaussian process with a Matern kernel of order 3/2, fitted by marginal likelihood.
class GaussianProcess {
 public:
  struct Point {
    double rssi_dbm = 0;
    double seen = 0;
  };

  explicit GaussianProcess(std::span<const Point> points);

  // From 0 to 1.
  [[nodiscard]] double Chance(double rssi_dbm) const;

 private:
  std::vector<double> table_;  // Since every particle asks in every slot.
};

}  // namespace eyelid::lab
