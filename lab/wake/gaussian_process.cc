#include "lab/wake/gaussian_process.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>

namespace eyelid::lab {
namespace {

// Rounding leaves few distinct inputs, and the points at one input can be fitted as their mean.
constexpr double kStepDb = 0.5;
constexpr double kLowestDbm = -128;
constexpr int kTableSize = 256;
constexpr std::array kLengthsDb = {2.5, 5.0, 10.0, 20.0, 40.0};
// Candidate ratios of the noise's variance to the kernel's. Given the ratio, the kernel's best
// variance has a closed form.
constexpr std::array kNoiseRatios = {0.02, 0.06, 0.2, 0.6, 2.0, 6.0};
constexpr double kMinVariance = 1e-12;

double Matern(double gap_db, double length_db) {
  const double scaled = std::numbers::sqrt3 * std::abs(gap_db) / length_db;
  return (1 + scaled) * std::exp(-scaled);
}

struct Groups {
  explicit Groups(std::span<const GaussianProcess::Point> points) {
    std::map<double, std::vector<double>> by_input;
    for (const auto& [rssi_dbm, seen] : points)
      by_input[kStepDb * std::round(rssi_dbm / kStepDb)].push_back(seen);
    for (const auto& [input, values] : by_input) {
      double sum = 0;
      for (const double value : values) sum += value;
      inputs.push_back(input);
      const double mean = means.emplace_back(sum / counts.emplace_back(values.size()));
      for (const double value : values) scatter += (value - mean) * (value - mean);
    }
  }

  std::vector<double> inputs;
  std::vector<double> means;
  std::vector<double> counts;
  double scatter = 0;  // The sum of squares about the means.
};

}  // namespace

GaussianProcess::GaussianProcess(std::span<const Point> points) : table_(kTableSize + 1) {
  if (points.empty()) return;
  const Groups groups(points);
  const auto size = std::ssize(groups.inputs);
  const auto count = static_cast<double>(points.size());
  Eigen::MatrixXd covariance(size, size);
  Eigen::VectorXd best_weights;
  double best_length_db = 0;
  double min_cost = INFINITY;
  for (const double length_db : kLengthsDb) {
    for (int64_t row = 0; row < size; ++row) {
      for (int64_t column = 0; column < row; ++column)
        covariance(row, column) = Matern(groups.inputs[row] - groups.inputs[column], length_db);
    }
    for (const double ratio : kNoiseRatios) {
      for (int64_t i = 0; i < size; ++i) covariance(i, i) = 1 + ratio / groups.counts[i];
      const Eigen::LLT<Eigen::MatrixXd> factors(covariance);
      const Eigen::VectorXd weights =
          factors.solve(Eigen::Map<const Eigen::VectorXd>(groups.means.data(), size));
      // The cost is twice the negative log likelihood, less a constant.
      double misfit = kMinVariance + groups.scatter / ratio;
      double cost = (count - static_cast<double>(size)) * std::log(ratio);
      for (int64_t i = 0; i < size; ++i) {
        misfit += groups.means[i] * weights[i];
        cost += 2 * std::log(factors.matrixLLT()(i, i));
      }
      cost += count * std::log(misfit);
      if (cost >= min_cost) continue;
      min_cost = cost;
      best_length_db = length_db;
      best_weights = weights;
    }
  }
  for (int entry = 0; entry <= kTableSize; ++entry) {
    for (int64_t i = 0; i < size; ++i) {
      table_[entry] +=
          best_weights[i] * Matern(kLowestDbm + entry * kStepDb - groups.inputs[i], best_length_db);
    }
  }
}

double GaussianProcess::Chance(double rssi_dbm) const {
  const double place = std::clamp((rssi_dbm - kLowestDbm) / kStepDb, 0.0, kTableSize - 1.0);
  const auto entry = static_cast<size_t>(place);
  return std::clamp(std::lerp(table_[entry], table_[entry + 1], place - std::floor(place)), 0.0,
                    1.0);
}

}  // namespace eyelid::lab
